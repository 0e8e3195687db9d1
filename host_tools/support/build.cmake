target_link_libraries(${target} PUBLIC qcortex::core fmt::fmt Eigen3::Eigen
                      nlohmann_json::nlohmann_json Threads::Threads)
target_link_libraries(${target} PRIVATE Boost::filesystem)
