# The kernel benchmark, once for each vector instruction set and with its flags.
add_custom_target(kernel_benchmarks)
foreach(kernel avx512 avx2 neon_dot neon)
  if(TARGET qcortex_rule_${kernel})
    add_executable(kernel_${kernel} EXCLUDE_FROM_ALL kernel.cpp)
    target_link_libraries(kernel_${kernel} PRIVATE qcortex::core)
    foreach(property COMPILE_OPTIONS COMPILE_DEFINITIONS INCLUDE_DIRECTORIES)
      set_property(TARGET kernel_${kernel} APPEND PROPERTY ${property}
                   $<TARGET_PROPERTY:qcortex_rule_${kernel},${property}>)
    endforeach()
    add_dependencies(kernel_benchmarks kernel_${kernel})
  endif()
endforeach()
