set(CMAKE_SYSTEM_PROCESSOR cortex-m33)
set(processor_flags "-mcpu=cortex-m33 -mfloat-abi=soft")
include(${CMAKE_CURRENT_LIST_DIR}/bare_metal.cmake)
