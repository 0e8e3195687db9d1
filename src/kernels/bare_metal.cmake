# Options that suit the processor. The sources choose their kernel by themselves.
include(CheckCXXSymbolExists)
get_directory_property(machine_flags COMPILE_OPTIONS)
list(FILTER machine_flags INCLUDE REGEX "^-m")
list(JOIN machine_flags " " CMAKE_REQUIRED_FLAGS)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
check_cxx_symbol_exists(__ARM_FEATURE_MVE "" QCORTEX_HAS_HELIUM)
check_cxx_symbol_exists(__ARM_FEATURE_SIMD32 "" QCORTEX_HAS_SMLAD)
target_compile_options(qcortex_core PRIVATE -Os
                       "SHELL:-include ${CMAKE_CURRENT_LIST_DIR}/any_float_abi.hpp")
# An image seldom holds two engines, so a function with one caller is best inlined.
set(compact --param=comdat-sharing-probability=0 -fno-caller-saves)
target_compile_options(qcortex_core PRIVATE "$<$<CXX_COMPILER_ID:GNU>:${compact}>")
if(QCORTEX_HAS_HELIUM)
  # With vectors among the literals, or vectorised loops, GCC 12 misjudges the reach of a branch.
  set(safe "$<$<CXX_COMPILER_ID:GNU>:-mslow-flash-data;-fno-tree-vectorize>")
  # Only -O2 makes hardware loops. q8 needs their speed, and q16 has no flash for them.
  target_compile_options(qcortex_core PRIVATE ${safe})
  set_source_files_properties(engines/q8.cpp PROPERTIES COMPILE_OPTIONS "-O2;-fno-inline-functions")
  list(PREPEND engines engines/q8.cpp)
elseif(QCORTEX_HAS_SMLAD)
  set_source_files_properties(engines/live.cpp PROPERTIES COMPILE_OPTIONS
    "-O2;$<$<CXX_COMPILER_ID:GNU>:-fno-schedule-insns;-fno-tree-loop-distribute-patterns>")
endif()
target_sources(qcortex_core PRIVATE ${engines})
