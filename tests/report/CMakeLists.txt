qcortex_test_suite(qcortex_report)
target_include_directories(test_report SYSTEM PRIVATE ${STB_INCLUDE_DIR})
