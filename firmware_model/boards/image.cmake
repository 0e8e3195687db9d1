set(firmware_options -ffunction-sections -fdata-sections
    "$<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions;-fno-rtti;-fno-threadsafe-statics>" CACHE INTERNAL "")

# qcortex_image(TARGET BOARD SOURCES...) links SOURCES, which define `main`, with the core, the
# start-up code and the memory map of boards/BOARD, into TARGET.elf.
function(qcortex_image target board)
  set(here ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  set(scripts ${here}/${board}/memory.ld ${here}/cortex_m/sections.ld)
  add_executable(${target} ${ARGN} ${here}/cortex_m/startup.cpp ${here}/cortex_m/memory_functions.cpp)
  set_target_properties(${target} PROPERTIES SUFFIX .elf LINK_DEPENDS "${scripts}")
  # Or the compiler would turn the loop in memset into a call of memset.
  set_source_files_properties(${here}/cortex_m/memory_functions.cpp PROPERTIES
                              COMPILE_OPTIONS "-fno-builtin;-fno-tree-loop-distribute-patterns")
  target_include_directories(${target} PRIVATE ${here}/../..)
  target_compile_options(${target} PRIVATE ${firmware_options})
  list(TRANSFORM scripts PREPEND -T)
  target_link_options(${target} PRIVATE -nostdlib -Wl,--gc-sections ${scripts})
  target_link_libraries(${target} PRIVATE qcortex::core gcc)
endfunction()
