set(CMAKE_SYSTEM_PROCESSOR cortex-m55)
# Helium's integer half alone. It shares the floating-point registers, and so needs their ABI.
set(processor_flags "-mcpu=cortex-m55+nofp -mfloat-abi=hard")
include(${CMAKE_CURRENT_LIST_DIR}/bare_metal.cmake)
