find_path(QCORTEX_SPECTRA Spectra/SymEigsSolver.h REQUIRED)
set_source_files_properties(numerics/linalg/decompositions.cpp
                            PROPERTIES COMPILE_OPTIONS -idirafter${QCORTEX_SPECTRA})
# The vector loops count on fused multiply-adds.
set_source_files_properties(numerics/linalg/product.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)
# These loops must give the same bits whether or not the processor can fuse. A precompiled header
# would bring its own flags.
set_source_files_properties(numerics/reference/objectives.cpp numerics/reference/rule.cpp PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS "-O3;-ffp-contract=off;-fno-trapping-math")
