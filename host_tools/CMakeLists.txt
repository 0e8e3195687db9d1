find_package(Boost 1.74 REQUIRED COMPONENTS filesystem program_options)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

# The Python module links the same objects as the program.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set_target_properties(qcortex_device PROPERTIES POSITION_INDEPENDENT_CODE ON)
add_compile_options(-fno-semantic-interposition -fvisibility-inlines-hidden)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU") # it misjudges std::string in such code
  add_compile_options(-Wno-array-bounds -Wno-stringop-overread -Wno-stringop-overflow -Wno-restrict)
endif()

# Reading the heavy headers once nearly halves a first build. With a compiler cache it gains little.
set(CMAKE_PCH_WARN_INVALID OFF) # a file with flags of its own reads the headers as usual
if(CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON)
endif()
file(CONFIGURE OUTPUT headers.cpp CONTENT "")
add_library(qcortex_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/headers.cpp)
target_link_libraries(qcortex_headers PRIVATE fmt::fmt Eigen3::Eigen nlohmann_json::nlohmann_json)
target_precompile_headers(qcortex_headers PRIVATE <Eigen/Core> <fmt/format.h> <nlohmann/json.hpp>
                          <chrono> <filesystem> <functional> <map> <memory> <optional> <span>)

# For files with loops to vectorise, which give the same bits whether or not the processor can fuse.
# A precompiled header would bring its own flags.
function(qcortex_vectorise)
  set_source_files_properties(${ARGN} PROPERTIES SKIP_PRECOMPILE_HEADERS ON
                              COMPILE_OPTIONS "-O3;-ffp-contract=off;-fno-trapping-math")
endfunction()

# Each layer is one library, qcortex_host_LAYER, that may use only the layers before it.
set(layers support numerics io model device studies cli)
set(layers_below)
foreach(layer IN LISTS layers)
  set(target qcortex_host_${layer})
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${layer}/*.cpp ${layer}/*.hpp)
  list(FILTER files EXCLUDE REGEX "/cli/main\\.cpp$")
  list(APPEND layers_below ${layer})
  add_custom_command(OUTPUT ${layer}.checked DEPENDS ${files} check_layer.cmake VERBATIM
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/${layer} "-DALLOWED=${layers_below}"
            -P ${CMAKE_CURRENT_SOURCE_DIR}/check_layer.cmake
    COMMAND ${CMAKE_COMMAND} -E touch ${layer}.checked)
  add_library(${target} STATIC ${files} ${layer}.checked)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_link_libraries(${target} PUBLIC ${target_below})
  target_precompile_headers(${target} REUSE_FROM qcortex_headers)
  include(${layer}/build.cmake OPTIONAL)
  set(target_below ${target})
endforeach()
add_library(qcortex::host ALIAS qcortex_host_model)

add_executable(qcortex cli/main.cpp)
target_link_libraries(qcortex PRIVATE qcortex_host_cli)
set_target_properties(qcortex PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(QCORTEX_PYTHON)
  add_subdirectory(python)
endif()
