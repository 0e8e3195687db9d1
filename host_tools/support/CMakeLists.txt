qcortex_host_library(qcortex::core fmt::fmt Eigen3::Eigen nlohmann_json::nlohmann_json
                     Threads::Threads)
