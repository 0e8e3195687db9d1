add_library(qcortex_device STATIC device.cpp flash_slots.cpp intake.cpp link.cpp protocol/frame.cpp
                                  server.cpp session.cpp tracking_session.cpp)
target_include_directories(qcortex_device PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(qcortex_device PUBLIC qcortex::core)

if(CMAKE_CROSSCOMPILING)
  # The host's Boost headers serve any target, but must come after the target's own C library.
  find_path(QCORTEX_BOOST_HEADERS boost/circular_buffer.hpp PATHS /usr/include REQUIRED)
  target_compile_options(qcortex_device PUBLIC -idirafter${QCORTEX_BOOST_HEADERS})
else()
  find_package(Boost 1.74 REQUIRED)
  target_link_libraries(qcortex_device PUBLIC Boost::headers)
endif()

if(CMAKE_SYSTEM_NAME STREQUAL "Generic")
  # In any type of build: Boost's assertions and its throw would need a C library.
  target_compile_options(qcortex_device PRIVATE ${firmware_options} -O2)
  target_compile_definitions(qcortex_device PUBLIC BOOST_DISABLE_ASSERTS)
else()
  target_sources(qcortex_device PRIVATE boards/linux/process.cpp)
endif()

if(QCORTEX_FIRMWARE)
  add_subdirectory(boards)
endif()
