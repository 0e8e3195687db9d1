add_library(qcortex_core STATIC)
add_library(qcortex::core ALIAS qcortex_core)
set_target_properties(qcortex_core PROPERTIES EXPORT_NAME core POSITION_INDEPENDENT_CODE "${UNIX}")
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
set(engines ${sources})
list(FILTER engines INCLUDE REGEX "^engines/")
list(REMOVE_ITEM sources ${engines})
target_sources(qcortex_core PRIVATE ${sources})
target_compile_features(qcortex_core PUBLIC cxx_std_20)
target_include_directories(qcortex_core
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
set(core_options -fno-exceptions -fno-rtti -ffunction-sections -fdata-sections)
if(QCORTEX_SANITIZE)
  list(REMOVE_ITEM core_options -fno-rtti) # the sanitizer checks virtual calls with it
endif()
target_compile_options(qcortex_core PRIVATE ${core_options})

if(CMAKE_SYSTEM_NAME STREQUAL "Generic")
  include(kernels/bare_metal.cmake)
else()
  include(kernels/hosted.cmake)
endif()
