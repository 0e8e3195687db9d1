enable_language(C)
qcortex_test_suite(qcortex::core)
target_sources(test_embedding PRIVATE from_c.c)
set_target_properties(test_embedding PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
