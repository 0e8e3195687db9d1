# The one kernel for the processor that the toolchain's flags describe. The products are assembly,
# so the rest is built for size.
include(CheckCXXSymbolExists)
check_cxx_symbol_exists(__ARM_FEATURE_MVE "" QCORTEX_HAS_HELIUM)
check_cxx_symbol_exists(__ARM_FEATURE_SIMD32 "" QCORTEX_HAS_SMLAD)
target_compile_options(qcortex_core PRIVATE -Os)
if(QCORTEX_HAS_HELIUM)
  # With vectors among the literals, or vectorised loops, GCC 12 misjudges the reach of a branch.
  set(safe "$<$<CXX_COMPILER_ID:GNU>:-mslow-flash-data;-fno-tree-vectorize>")
  # q8 is chosen for speed, and only -O2 makes hardware loops.
  qcortex_rule(qcortex_rule_helium_q8 helium -O2 -fno-inline-functions ${safe} -DQCORTEX_ONLY_Q8)
  qcortex_kernel(helium -Os ${safe} -DQCORTEX_WITHOUT_Q8)
elseif(QCORTEX_HAS_SMLAD)
  qcortex_kernel(smlad -Os)
else()
  qcortex_kernel(portable -Os)
endif()
