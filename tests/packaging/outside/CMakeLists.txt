# Someone else's project, which takes the core from QCORTEX_URL or else from an installation.
cmake_minimum_required(VERSION 3.25)
project(outside LANGUAGES CXX)

if(QCORTEX_URL)
  include(FetchContent)
  FetchContent_Declare(qcortex GIT_REPOSITORY ${QCORTEX_URL} GIT_TAG ${QCORTEX_TAG})
  FetchContent_MakeAvailable(qcortex)
else()
  find_package(qcortex 0.1 REQUIRED)
endif()

if(CMAKE_SYSTEM_NAME STREQUAL "Generic")
  qcortex_image(outside mps2-an386 main.cpp)
else()
  add_executable(outside main.cpp)
  target_link_libraries(outside PRIVATE qcortex::core)
endif()

if(TARGET qcortex::host)
  add_executable(outside_host host.cpp)
  target_link_libraries(outside_host PRIVATE qcortex::host)
endif()
