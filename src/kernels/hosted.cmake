# The kernels for machines with an operating system, chosen among at run time.

# Compiles engines/ for one kernel, with the given options. Name the fastest first.
macro(qcortex_kernel name)
  add_library(qcortex_rule_${name} OBJECT ${engines})
  set_target_properties(qcortex_rule_${name} PROPERTIES POSITION_INDEPENDENT_CODE "${UNIX}")
  target_include_directories(qcortex_rule_${name} PRIVATE ${PROJECT_SOURCE_DIR}/include .)
  target_compile_definitions(qcortex_rule_${name} PRIVATE QCORTEX_KERNEL=${name})
  target_compile_options(qcortex_rule_${name} PRIVATE ${core_options} ${ARGN})
  # Optimised kernels share no function. Others share the standard library's inline ones, of which
  # the linker takes the first.
  list(PREPEND kernel_objects $<TARGET_OBJECTS:qcortex_rule_${name}>)
  list(APPEND kernels ${name})
endmacro()

set(kernels "")
set(kernel_objects "")
set(vectorise $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND NOT QCORTEX_SANITIZE)
  # A guess at a virtual call's target would give each kernel a copy of that function.
  list(APPEND vectorise -fno-devirtualize-speculatively)
endif()
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
  qcortex_kernel(avx512 ${vectorise} -march=x86-64-v4 -mavx512vnni -mprfchw -mprefer-vector-width=512)
  qcortex_kernel(avx2 ${vectorise} -march=x86-64-v3 -mprfchw)
elseif(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64")
  qcortex_kernel(neon_dot ${vectorise} -march=armv8.2-a+dotprod)
  qcortex_kernel(neon ${vectorise})
elseif(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND CMAKE_SYSTEM_PROCESSOR MATCHES "^arm(v[78].*)?$")
  qcortex_kernel(neon ${vectorise} -march=armv7-a -mfpu=neon)
endif()
qcortex_kernel(portable ${vectorise})

list(JOIN kernels "," kernels)
target_compile_definitions(qcortex_core PRIVATE QCORTEX_KERNEL=portable QCORTEX_KERNELS=${kernels})
target_sources(qcortex_core PRIVATE ${kernel_objects})
