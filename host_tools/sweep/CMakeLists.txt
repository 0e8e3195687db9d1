qcortex_host_library(qcortex_comparison)
target_compile_definitions(qcortex_sweep PRIVATE QCORTEX_VERSION="${PROJECT_VERSION}")
