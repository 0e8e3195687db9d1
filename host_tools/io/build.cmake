foreach(name png jpeg exif minizip z)
  find_library(QCORTEX_LIB_${name} ${name} REQUIRED)
  target_link_libraries(${target} PRIVATE ${QCORTEX_LIB_${name}})
endforeach()
target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS})
set_source_files_properties(io/files/element.cpp PROPERTIES COMPILE_OPTIONS -O3 SKIP_PRECOMPILE_HEADERS ON)

# These, which bring dozens more with them, are loaded on first use: see late_library.hpp.
foreach(name tiff matio sndfile)
  find_library(QCORTEX_LIB_${name} ${name} REQUIRED)
  file(REAL_PATH ${QCORTEX_LIB_${name}} versioned)
  string(REGEX MATCH "lib${name}\\.so\\.[0-9]+" soname ${versioned})
  string(TOUPPER ${name} upper)
  target_compile_definitions(${target} PRIVATE QCORTEX_${upper}_SONAME="${soname}")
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
set_property(SOURCE io/readers/images/built_in.cpp PROPERTY COMPILE_DEFINITIONS
             QCORTEX_PHOTOGRAPH_FOLDER="${folder}" QCORTEX_PHOTOGRAPHS="${names}"
             QCORTEX_PHOTOGRAPH_DIGEST="${digest}")
