# The one kernel for the processor that the toolchain's flags describe.
include(CheckCXXSymbolExists)
check_cxx_symbol_exists(__ARM_FEATURE_MVE "" QCORTEX_HAS_HELIUM)
check_cxx_symbol_exists(__ARM_FEATURE_SIMD32 "" QCORTEX_HAS_SMLAD)
target_compile_options(qcortex_core PRIVATE -Os)
if(QCORTEX_HAS_HELIUM)
  # With vectors among the literals, or vectorised loops, GCC 12 misjudges the reach of a branch.
  set(safe "$<$<CXX_COMPILER_ID:GNU>:-mslow-flash-data;-fno-tree-vectorize>")
  # Only -O2 makes hardware loops. q8 needs their speed, and q16 has no flash for them.
  qcortex_kernel(helium -Os ${safe} -DQCORTEX_WITHOUT_Q8)
  qcortex_rule(qcortex_rule_helium_q8 helium -O2 -fno-inline-functions ${safe} -DQCORTEX_ONLY_Q8)
elseif(QCORTEX_HAS_SMLAD)
  # Here q16 is the fast engine, and has the flash for -O2's loops if nothing else grows.
  set(compact -fno-inline-functions -fno-partial-inlining -fno-schedule-insns -fno-thread-jumps
              -freorder-blocks-algorithm=simple -fno-align-functions -fno-align-loops
              -fno-align-jumps -fno-tree-vectorize -fno-tree-loop-distribute-patterns
              --param=early-inlining-insns=4 --param=max-inline-insns-single=12)
  qcortex_rule(qcortex_rule_smlad_q8 smlad -Os -DQCORTEX_ONLY_Q8)
  qcortex_kernel(smlad -O2 "$<$<CXX_COMPILER_ID:GNU>:${compact}>" -DQCORTEX_WITHOUT_Q8)
else()
  qcortex_kernel(portable -Os)
endif()
