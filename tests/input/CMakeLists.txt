qcortex_test_suite(qcortex_host_io)

add_executable(dump_inputs tools/dump_inputs.cpp)
target_link_libraries(dump_inputs PRIVATE qcortex_host_cli)
