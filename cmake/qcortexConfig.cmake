# qcortex::core needs nothing. qcortex::host comes too, if it was installed and its libraries are.
include(${CMAKE_CURRENT_LIST_DIR}/core.cmake)

set(qcortex_host_FOUND FALSE)
if(EXISTS ${CMAKE_CURRENT_LIST_DIR}/host.cmake AND NOT CMAKE_SYSTEM_NAME STREQUAL "Generic")
  find_package(Boost 1.74 QUIET CONFIG COMPONENTS filesystem)
  find_package(Eigen3 QUIET NO_MODULE)
  find_package(fmt QUIET)
  find_package(nlohmann_json QUIET)
  find_package(Threads QUIET)
  if(Boost_FOUND AND Eigen3_FOUND AND fmt_FOUND AND nlohmann_json_FOUND AND Threads_FOUND)
    include(${CMAKE_CURRENT_LIST_DIR}/host.cmake)
    set(qcortex_host_FOUND TRUE)
  endif()
endif()

if(qcortex_FIND_REQUIRED_host AND NOT qcortex_host_FOUND)
  set(qcortex_FOUND FALSE)
  set(qcortex_NOT_FOUND_MESSAGE "qcortex::host needs an installation with the program, and the "
      "headers of Boost.Filesystem, Eigen, fmt and nlohmann-json")
endif()
