target_link_libraries(${target} PRIVATE Boost::program_options)
target_compile_definitions(${target} PRIVATE QCORTEX_VERSION="${PROJECT_VERSION}")
