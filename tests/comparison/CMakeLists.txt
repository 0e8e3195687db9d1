qcortex_test_suite(qcortex_host_studies)

# A copy of the core in which the test can make one shift wrong. It is built as the portable
# kernel, which the linker then takes from here and not from the library.
set(copy ${CMAKE_CURRENT_BINARY_DIR}/faulty_core)
function(misplace header shift wrong)
  set(original ${PROJECT_SOURCE_DIR}/src/rule/${header})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${original})
  file(READ ${original} text)
  string(REPLACE "${shift}" "${wrong}" text "${text}")
  file(CONFIGURE OUTPUT ${copy}/rule/${header} CONTENT "${text}" @ONLY)
endfunction()

misplace(rule.hpp "return settings.formats.input.fraction +"
         "return slip(Slip::response) + settings.formats.input.fraction +")
misplace(trace.hpp "length_), shift)" "length_), shift + slip(Slip::radial_part))")
misplace(update.hpp "{WeightFormat::fraction, 0}"
         "{WeightFormat::fraction + slip(Slip::playback), 0}")
misplace(rprop.hpp "constant_fraction - format.fraction"
         "constant_fraction - format.fraction + slip(Slip::step)")
misplace(neuron.hpp "read(push, i)" "read(push, i) >> slip(Slip::settling)")

set(engines q16.cpp q8.cpp general.cpp)
list(TRANSFORM engines PREPEND ${PROJECT_SOURCE_DIR}/src/engines/)
add_library(faulty_core OBJECT ${engines})
target_include_directories(faulty_core PRIVATE ${copy}
                           $<TARGET_PROPERTY:qcortex_rule_portable,INCLUDE_DIRECTORIES>)
target_compile_definitions(faulty_core PRIVATE QCORTEX_KERNEL=portable)
target_compile_options(faulty_core PRIVATE -O1 -include ${CMAKE_CURRENT_SOURCE_DIR}/slip.hpp)
target_link_libraries(test_comparison PRIVATE faulty_core)
