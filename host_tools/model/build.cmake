target_link_libraries(${target} PUBLIC qcortex_device)
# These have loops to vectorise.
set_source_files_properties(model/samples.cpp PROPERTIES COMPILE_OPTIONS "-O3;-fno-trapping-math")
set_source_files_properties(model/encoding/encoder.cpp PROPERTIES COMPILE_OPTIONS -O3)
