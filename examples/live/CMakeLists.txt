cmake_minimum_required(VERSION 3.25)
project(qcortex_live_examples LANGUAGES C CXX)

set(QCORTEX_SOURCE ${CMAKE_CURRENT_SOURCE_DIR}/../.. CACHE PATH "A checkout of qcortex")
set(BOARD mps2-an386 CACHE STRING "A board that has the toolchain's processor")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE MinSizeRel)
endif()

add_subdirectory(${QCORTEX_SOURCE} qcortex)
include_directories(../firmware)
qcortex_image(clean_hum ${BOARD} clean_hum.c timer.cpp ../firmware/port.cpp)
if(BOARD MATCHES "^mps") # the others have too little RAM
  qcortex_image(camera ${BOARD} camera.c ../firmware/port.cpp)
endif()
