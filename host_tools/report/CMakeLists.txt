qcortex_host_library(qcortex_analysis qcortex_files qcortex_support)
find_path(STB_INCLUDE_DIR stb_image_write.h PATH_SUFFIXES stb REQUIRED)
target_include_directories(qcortex_report SYSTEM PRIVATE ${STB_INCLUDE_DIR})
