# Every shared library adds to the start-up time of `learn`. So these are linked statically...
foreach(name png jpeg exif)
  find_library(QCORTEX_LIB_${name} NAMES lib${name}.a ${name} REQUIRED)
  list(APPEND decoders ${QCORTEX_LIB_${name}})
endforeach()
qcortex_host_library(qcortex_cli qcortex_files ${decoders} ${QCORTEX_ZLIB} ${CMAKE_DL_LIBS})

file(GLOB formats CONFIGURE_DEPENDS */*.cpp)
target_sources(qcortex_input PRIVATE ${formats})

# ...and these, which bring dozens more with them, are loaded on first use: see late_library.hpp.
foreach(name tiff matio sndfile)
  find_library(QCORTEX_LIB_${name} ${name} REQUIRED)
  file(REAL_PATH ${QCORTEX_LIB_${name}} versioned)
  string(REGEX MATCH "lib${name}\\.so\\.[0-9]+" soname ${versioned})
  string(TOUPPER ${name} upper)
  target_compile_definitions(qcortex_input PRIVATE QCORTEX_${upper}_SONAME="${soname}")
endforeach()

set(folder ${PROJECT_SOURCE_DIR}/data/photographs)
file(GLOB photographs CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*.png)
list(JOIN photographs "," names)
list(TRANSFORM photographs PREPEND ${folder}/)
# The digest makes a compiler cache, which cannot see what the assembler includes, notice changes.
foreach(file IN LISTS photographs ITEMS ${folder}/CREDITS.md)
  file(MD5 ${file} part)
  string(MD5 digest "${digest}${part}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
endforeach()
set_property(SOURCE images/built_in.cpp PROPERTY COMPILE_DEFINITIONS
             QCORTEX_PHOTOGRAPH_FOLDER="${folder}" QCORTEX_PHOTOGRAPHS="${names}"
             QCORTEX_PHOTOGRAPH_DIGEST="${digest}")
