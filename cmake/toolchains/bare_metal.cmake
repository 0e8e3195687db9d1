# What the Cortex-M toolchains share. Each sets CMAKE_SYSTEM_PROCESSOR and `processor_flags` first.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_CXX_COMPILER arm-none-eabi-g++)
set(CMAKE_C_FLAGS_INIT "-mthumb ${processor_flags}")
set(CMAKE_CXX_FLAGS_INIT "-mthumb ${processor_flags} -Wno-psabi")
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY) # nothing links without a board's memory map
