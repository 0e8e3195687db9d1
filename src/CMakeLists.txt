add_library(qcortex_core INTERFACE)
add_library(qcortex::core ALIAS qcortex_core)
target_include_directories(qcortex_core INTERFACE ${PROJECT_SOURCE_DIR}/include)
