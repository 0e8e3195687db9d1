find_path(QCORTEX_SPECTRA Spectra/SymEigsSolver.h REQUIRED)
set_source_files_properties(numerics/linalg/decompositions.cpp
                            PROPERTIES COMPILE_OPTIONS -idirafter${QCORTEX_SPECTRA})
# The vector loops count on fused multiply-adds.
set_source_files_properties(numerics/linalg/product.cpp PROPERTIES
                            SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS -ffp-contract=fast)
qcortex_vectorise(numerics/linalg/rows.cpp numerics/reference/objectives.cpp numerics/reference/rule.cpp)
