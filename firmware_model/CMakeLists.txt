find_package(Boost 1.74 REQUIRED)
add_library(qcortex_device STATIC device.cpp)
target_include_directories(qcortex_device PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(qcortex_device PUBLIC qcortex::core Boost::headers)
