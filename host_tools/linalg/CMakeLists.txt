qcortex_host_library(qcortex_support)
# The vector loops count on fused multiply-adds.
set_source_files_properties(product.cpp tridiagonal.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)
