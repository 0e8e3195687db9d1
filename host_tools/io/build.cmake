foreach(name png jpeg exif minizip z)
  find_library(QCORTEX_LIB_${name} ${name} REQUIRED)
  target_link_libraries(${target} PRIVATE ${QCORTEX_LIB_${name}})
endforeach()
target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS})
# These have loops to vectorise.
qcortex_vectorise(io/files/element.cpp io/checks/highpass.cpp)

# These, which bring dozens more with them, are loaded on first use: see late_library.hpp. Each is
# asked for by the SONAME that it states, which is what the linker would have recorded.
foreach(name tiff matio sndfile)
  find_library(QCORTEX_LIB_${name} ${name} REQUIRED)
  execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${QCORTEX_LIB_${name}} OUTPUT_VARIABLE headers)
  if(NOT headers MATCHES "SONAME +([^\n]+)")
    message(FATAL_ERROR "objdump finds no SONAME in ${QCORTEX_LIB_${name}}; it must be a shared library")
  endif()
  string(TOUPPER ${name} upper)
  target_compile_definitions(${target} PRIVATE QCORTEX_${upper}_SONAME="${CMAKE_MATCH_1}")
endforeach()

# Defines the function `name` of embedded.hpp, in the present layer, as the files that match `pattern`.
function(embed_files name pattern)
  file(GLOB paths CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${pattern})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${paths})
  set(code "#include \"host_tools/io/files/embedded.hpp\"\n")
  set(entries "")
  foreach(path IN LISTS paths)
    cmake_path(GET path FILENAME file)
    file(SIZE ${path} size)
    file(MD5 ${path} digest) # a compiler cache cannot see what the assembler includes
    string(MAKE_C_IDENTIFIER qcortex_${file}_${digest} label)
    string(APPEND code "asm(R\"(.pushsection .rodata; ${label}: .incbin \"${path}\"; .popsection)\");\n"
                       "extern \"C\" [[gnu::visibility(\"hidden\")]] const char ${label}[];\n")
    string(APPEND entries "{\"${file}\", {${label}, ${size}}}, ")
  endforeach()
  string(APPEND code "auto qcortex::host::${name}() -> std::vector<EmbeddedFile> { return {${entries}}; }\n")
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "@code@" @ONLY)
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
endfunction()
embed_files(embedded_photographs data/photographs/*.png)
embed_files(embedded_credits data/photographs/CREDITS.md)
