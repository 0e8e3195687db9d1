target_compile_definitions(${target} PRIVATE QCORTEX_VERSION="${PROJECT_VERSION}")
