target_link_libraries(${target} PUBLIC qcortex_device)
# These have loops to vectorise. A precompiled header would bring its own options to their clones.
set_source_files_properties(model/samples.cpp model/encoding/encoder.cpp PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS "-O3;-fno-trapping-math")
