find_package(doctest QUIET)
find_program(QCORTEX_PYTEST NAMES pytest-3 pytest DOC "pytest, with NumPy")
if(NOT doctest_FOUND OR (QCORTEX_HOST_TOOLS AND NOT QCORTEX_PYTEST))
  if(NOT QCORTEX_TESTS STREQUAL "AUTO")
    message(FATAL_ERROR "The tests need doctest and pytest")
  endif()
  message(STATUS "Leaving out the tests, which need doctest and pytest")
  return()
endif()

add_library(doctest_main STATIC support/main.cpp)
target_link_libraries(doctest_main PUBLIC doctest::doctest)

# Each folder is one doctest program, test_FOLDER, linked with the libraries it names.
function(qcortex_test_suite)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(test_${folder} ${sources})
  target_link_libraries(test_${folder} PRIVATE doctest_main ${ARGN})
  target_include_directories(test_${folder} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_definitions(test_${folder} PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
  target_compile_options(test_${folder} PRIVATE -O1) # these take longer to compile than to run
  add_test(NAME ${folder} COMMAND test_${folder} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

# Command-line tests drive the program and read its files with NumPy, as users do.
if(QCORTEX_HOST_TOOLS)
  set(pytest ${QCORTEX_PYTEST} -q -ra)
  if(QCORTEX_SANITIZE)
    list(APPEND pytest -m "not no_sanitizer")
  endif()
  file(GLOB scripts CONFIGURE_DEPENDS cli/test_*.py)
  foreach(script IN LISTS scripts)
    cmake_path(GET script STEM name)
    string(REGEX REPLACE "^test_" "cli_" name ${name})
    add_test(NAME ${name} COMMAND ${pytest} ${script})
    set_tests_properties(${name} PROPERTIES LABELS cli ENVIRONMENT QCORTEX=$<TARGET_FILE:qcortex>
                         SKIP_RETURN_CODE 5) # pytest's status when it has nothing to run
  endforeach()
endif()
