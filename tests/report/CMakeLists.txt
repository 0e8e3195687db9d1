qcortex_test_suite(qcortex_host_studies)
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
target_include_directories(test_report SYSTEM PRIVATE ${STB_INCLUDE_DIR})
