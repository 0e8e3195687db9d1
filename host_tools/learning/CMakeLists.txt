qcortex_host_library(qcortex_device qcortex_reference qcortex_stream qcortex_cli)
set_source_files_properties(samples.cpp PROPERTIES COMPILE_OPTIONS "-O3;-fno-trapping-math")
