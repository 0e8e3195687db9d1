set(CMAKE_SYSTEM_PROCESSOR cortex-m7)
set(processor_flags "-mcpu=cortex-m7 -mfloat-abi=soft")
include(${CMAKE_CURRENT_LIST_DIR}/bare_metal.cmake)
