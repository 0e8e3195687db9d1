target_link_libraries(${target} PUBLIC qcortex_device)
qcortex_vectorise(model/samples.cpp model/encoding/encoder.cpp)
