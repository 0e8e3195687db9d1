add_library(qcortex_device INTERFACE)
