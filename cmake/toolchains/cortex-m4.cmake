set(CMAKE_SYSTEM_PROCESSOR cortex-m4)
set(processor_flags "-mcpu=cortex-m4 -mfloat-abi=soft")
include(${CMAKE_CURRENT_LIST_DIR}/bare_metal.cmake)
