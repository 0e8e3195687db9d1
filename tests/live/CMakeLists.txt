qcortex_test_suite(qcortex::core)
