# It compiles the few sources that it tests, so that a ThreadSanitizer build of it is quick.
find_package(Threads REQUIRED)
qcortex_test_suite(Threads::Threads)
set(host ${PROJECT_SOURCE_DIR}/host_tools)
target_sources(test_threads PRIVATE ${host}/model/thread_pool.cpp ${host}/support/feedback.cpp
                                    ${host}/support/parallel.cpp ${host}/support/thread.cpp)
target_include_directories(test_threads PRIVATE ${PROJECT_SOURCE_DIR}/include)
