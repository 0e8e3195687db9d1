find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.12 REQUIRED CONFIG)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
pybind11_add_module(qcortex_python NO_EXTRAS ${sources})
target_link_libraries(qcortex_python PRIVATE qcortex::host)
target_compile_definitions(qcortex_python PRIVATE QCORTEX_VERSION="${PROJECT_VERSION}")
target_compile_options(qcortex_python PRIVATE -O1) # no arithmetic is done here
target_link_options(qcortex_python PRIVATE LINKER:--exclude-libs,ALL)

# With python/ of the build folder on its path, Python imports the package without installing it.
set(package ${PROJECT_BINARY_DIR}/python/qcortex)
set_target_properties(qcortex_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/qcortex qcortex/*.py)
foreach(module IN LISTS modules)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/qcortex/${module} ${package}/${module} SYMBOLIC)
endforeach()

if(SKBUILD)
  install(TARGETS qcortex_python DESTINATION qcortex)
  install(TARGETS qcortex DESTINATION ${SKBUILD_SCRIPTS_DIR})
endif()
