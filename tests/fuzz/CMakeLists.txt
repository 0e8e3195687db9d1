# test_fuzz replays the inputs in cases/. scripts/fuzz builds and runs the fuzzer itself.
qcortex_test_suite(qcortex_host_model)
