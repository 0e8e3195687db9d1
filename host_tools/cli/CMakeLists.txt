qcortex_host_library(qcortex_support Boost::program_options)
target_compile_definitions(qcortex_cli PRIVATE QCORTEX_VERSION="${PROJECT_VERSION}")
