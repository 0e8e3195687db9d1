add_library(qcortex_core STATIC)
add_library(qcortex::core ALIAS qcortex_core)
set_target_properties(qcortex_core PROPERTIES EXPORT_NAME core POSITION_INDEPENDENT_CODE "${UNIX}")
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/rule\\.cpp$")
target_sources(qcortex_core PRIVATE ${sources})
target_compile_features(qcortex_core PUBLIC cxx_std_20)
target_include_directories(qcortex_core
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
set(core_options -fno-exceptions -fno-rtti -ffunction-sections -fdata-sections)
if(QCORTEX_SANITIZE)
  list(REMOVE_ITEM core_options -fno-rtti) # the sanitizer checks virtual calls with it
endif()
target_compile_options(qcortex_core PRIVATE ${core_options})

macro(qcortex_rule target name)
  add_library(${target} OBJECT rule.cpp)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE "${UNIX}")
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include
                             ${CMAKE_CURRENT_SOURCE_DIR} kernels/${name} kernels)
  target_compile_definitions(${target} PRIVATE QCORTEX_KERNEL=${name})
  target_compile_options(${target} PRIVATE ${core_options} ${ARGN})
  # Slowest first in the archive, so that the linker prefers its copy of any shared inline function.
  list(PREPEND kernel_objects $<TARGET_OBJECTS:${target}>)
endmacro()

# Compiles the rule with kernels/NAME/kernel.hpp and the given options. Name the fastest first.
macro(qcortex_kernel name)
  qcortex_rule(qcortex_rule_${name} ${name} ${ARGN})
  # The whitener takes the lanes of the last kernel, which every processor of this build runs.
  set_source_files_properties(whitener.cpp PROPERTIES COMPILE_DEFINITIONS QCORTEX_KERNEL=${name}
    INCLUDE_DIRECTORIES "${CMAKE_CURRENT_SOURCE_DIR}/kernels/${name};${CMAKE_CURRENT_SOURCE_DIR}/kernels")
  string(APPEND kernel_list " X(${name})")
endmacro()

if(CMAKE_SYSTEM_NAME STREQUAL "Generic")
  include(kernels/bare_metal.cmake)
else()
  include(kernels/hosted.cmake)
endif()
target_sources(qcortex_core PRIVATE ${kernel_objects})
file(CONFIGURE OUTPUT kernel_list.hpp CONTENT "#define QCORTEX_KERNELS(X)${kernel_list}\n")
