# What `cmake --install` and the Debian package hold.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/qcortex)
install(TARGETS qcortex_core EXPORT qcortex)
install(DIRECTORY include/qcortex TYPE INCLUDE)
install(EXPORT qcortex NAMESPACE qcortex:: FILE core.cmake DESTINATION ${package_folder})
write_basic_package_version_file(qcortexConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/qcortexConfig.cmake ${PROJECT_BINARY_DIR}/qcortexConfigVersion.cmake
        DESTINATION ${package_folder})
install(FILES LICENSE TYPE DOC RENAME copyright)

if(NOT QCORTEX_HOST_TOOLS)
  return()
endif()

# qcortex::host is the model layer, with those below it.
set(host_headers ${CMAKE_INSTALL_INCLUDEDIR}/qcortex/host)
foreach(layer support numerics io model)
  set_target_properties(qcortex_host_${layer} PROPERTIES EXPORT_NAME host_${layer})
  install(TARGETS qcortex_host_${layer} EXPORT qcortex_host INCLUDES DESTINATION ${host_headers})
  install(DIRECTORY host_tools/${layer} DESTINATION ${host_headers}/host_tools
          FILES_MATCHING PATTERN *.hpp)
endforeach()
set_target_properties(qcortex_host_model PROPERTIES EXPORT_NAME host)
set_target_properties(qcortex_device PROPERTIES EXPORT_NAME host_firmware
                      INTERFACE_INCLUDE_DIRECTORIES $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
install(TARGETS qcortex_device EXPORT qcortex_host)
install(EXPORT qcortex_host NAMESPACE qcortex:: FILE host.cmake DESTINATION ${package_folder})

# The program looks for its own files from where it stands, so these two places are fixed.
install(TARGETS qcortex DESTINATION bin)
install(DIRECTORY ${PROJECT_BINARY_DIR}/firmware DESTINATION share/qcortex OPTIONAL)

install(CODE "execute_process(COMMAND [[${CMAKE_COMMAND}]] [[-DOUTPUT=${PROJECT_BINARY_DIR}]]
                              -P [[${CMAKE_CURRENT_LIST_DIR}/sources.cmake]] COMMAND_ERROR_IS_FATAL ANY)")
install(DIRECTORY ${PROJECT_BINARY_DIR}/sources DESTINATION share/qcortex)
install(FILES ${PROJECT_BINARY_DIR}/qcortex-arduino.zip DESTINATION share/qcortex)

install(DIRECTORY data/photographs DESTINATION share/qcortex)
install(FILES README.md CHANGELOG.md data/photographs/CREDITS.md TYPE DOC OPTIONAL)
install(DIRECTORY docs examples TYPE DOC OPTIONAL)

# Installs, as `name`, what the program prints for `option`.
function(install_printed option name destination)
  set(file ${PROJECT_BINARY_DIR}/printed${option})
  install(CODE "execute_process(COMMAND [[$<TARGET_FILE:qcortex>]] ${option}
                                OUTPUT_FILE [[${file}]] COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${file} RENAME ${name} DESTINATION ${destination})
endfunction()
install_printed(--manual qcortex.1 ${CMAKE_INSTALL_MANDIR}/man1)
install_printed(--completion qcortex ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The qcortex authors")
set(CPACK_PACKAGE_DESCRIPTION "The qcortex program, images for emulated Cortex-M boards, and the
learning core and the estimator as static libraries with their headers and CMake package.")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libmatio11, libsndfile1, libtiff6") # loaded on first use
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "qemu-system-arm, ffmpeg")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "verilator, iverilog, yosys, nextpnr-ice40, make, g++")
include(CPack)
