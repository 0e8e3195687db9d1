cmake_minimum_required(VERSION 3.25)
project(qcortex_example_firmware LANGUAGES C CXX)

set(QCORTEX_SOURCE ${CMAKE_CURRENT_SOURCE_DIR}/../.. CACHE PATH "A checkout of qcortex")
set(BOARD netduinoplus2 CACHE STRING "A board that has the toolchain's processor")
set(MODEL_DIR "" CACHE PATH "The folder that holds model.h")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE MinSizeRel)
endif()

add_subdirectory(${QCORTEX_SOURCE} qcortex)
qcortex_image(example ${BOARD} main.c port.cpp)
target_include_directories(example PRIVATE ${MODEL_DIR})
