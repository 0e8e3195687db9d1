qcortex_host_library(qcortex_learning qcortex_report qcortex_stream)
set_source_files_properties(encoder.cpp PROPERTIES COMPILE_OPTIONS -O3) # vectorises `scale`
