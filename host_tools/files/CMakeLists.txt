# Static, because every shared library adds to the start-up time of `learn`.
find_library(QCORTEX_MINIZIP NAMES libminizip.a minizip REQUIRED)
find_library(QCORTEX_ZLIB NAMES libz.a z REQUIRED)
qcortex_host_library(qcortex_support ${QCORTEX_MINIZIP} ${QCORTEX_ZLIB})
set_source_files_properties(element.cpp PROPERTIES COMPILE_OPTIONS -O3 SKIP_PRECOMPILE_HEADERS ON)
