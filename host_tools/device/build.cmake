# The program carries the Verilog within it, so that it needs no installed files.
file(GLOB rtl_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/firmware_model/rtl/*)
set(rtl_sources ${CMAKE_CURRENT_BINARY_DIR}/rtl_sources.cpp)
add_custom_command(OUTPUT ${rtl_sources} DEPENDS ${rtl_files} device/rtl/embed.cmake VERBATIM
  COMMAND ${CMAKE_COMMAND} "-DFILES=${rtl_files}" -DOUTPUT=${rtl_sources}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/device/rtl/embed.cmake)
target_sources(${target} PRIVATE ${rtl_sources})
