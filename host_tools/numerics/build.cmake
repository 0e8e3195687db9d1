# The vector loops count on fused multiply-adds.
set_source_files_properties(numerics/linalg/product.cpp numerics/linalg/tridiagonal.cpp
                            PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)
