set(CMAKE_SYSTEM_PROCESSOR cortex-m0)
set(processor_flags "-mcpu=cortex-m0 -mfloat-abi=soft")
include(${CMAKE_CURRENT_LIST_DIR}/bare_metal.cmake)
