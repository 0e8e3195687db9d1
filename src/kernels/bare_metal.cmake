# The one kernel for the processor that the toolchain's flags describe. The products are assembly,
# so the rest is built for size.
include(CheckCXXSymbolExists)
check_cxx_symbol_exists(__ARM_FEATURE_MVE "" QCORTEX_HAS_HELIUM)
check_cxx_symbol_exists(__ARM_FEATURE_SIMD32 "" QCORTEX_HAS_SMLAD)
target_compile_options(qcortex_core PRIVATE -Os)
if(QCORTEX_HAS_HELIUM)
  qcortex_kernel(helium -Os)
elseif(QCORTEX_HAS_SMLAD)
  qcortex_kernel(smlad -Os)
else()
  qcortex_kernel(portable -Os)
endif()
