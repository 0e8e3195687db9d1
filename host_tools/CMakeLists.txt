set(Boost_USE_STATIC_LIBS ON) # every shared library adds to the start-up time of `learn`
find_package(Boost 1.74 REQUIRED COMPONENTS program_options)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

# Reading the heavy headers once nearly halves a first build. With a compiler cache it gains little.
set(CMAKE_PCH_WARN_INVALID OFF) # a file with flags of its own reads the headers as usual
if(CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON)
endif()
file(CONFIGURE OUTPUT headers.cpp CONTENT "")
add_library(qcortex_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/headers.cpp)
target_link_libraries(qcortex_headers PRIVATE fmt::fmt Eigen3::Eigen)
target_precompile_headers(qcortex_headers PRIVATE <Eigen/Core> <fmt/core.h> <map> <memory> <span>)

# Each folder is one library, qcortex_FOLDER, that may use only the libraries it names.
function(qcortex_host_library)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(qcortex_${folder} STATIC ${sources})
  target_include_directories(qcortex_${folder} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(qcortex_${folder} PUBLIC ${ARGN})
  target_precompile_headers(qcortex_${folder} REUSE_FROM qcortex_headers)
endfunction()

file(GLOB libraries CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(library IN LISTS libraries)
  cmake_path(GET library PARENT_PATH folder)
  add_subdirectory(${folder})
  cmake_path(GET folder FILENAME name)
  list(APPEND host_libraries qcortex_${name})
endforeach()

file(GLOB commands CONFIGURE_DEPENDS commands/*.cpp)
add_executable(qcortex main.cpp ${commands})
target_link_libraries(qcortex PRIVATE ${host_libraries})
set_target_properties(qcortex PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_precompile_headers(qcortex REUSE_FROM qcortex_headers)

# Loading libstdc++, libgcc and fmt would cost each run most of a millisecond.
if(LINUX AND fmt_VERSION MATCHES "^9\\." AND NOT QCORTEX_SANITIZE)
  target_sources(qcortex PRIVATE static_fmt.cpp)
  target_link_options(qcortex PRIVATE -static-libstdc++ -static-libgcc
                      LINKER:--as-needed,--gc-sections)
endif()
