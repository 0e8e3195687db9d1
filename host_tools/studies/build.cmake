# Each script and style becomes a string literal, NAME.inc, so that pages need no other file.
file(GLOB assets CONFIGURE_DEPENDS studies/*/*.js studies/*/*.css)
foreach(asset IN LISTS assets)
  cmake_path(GET asset FILENAME name)
  file(READ ${asset} text)
  file(CONFIGURE OUTPUT assets/${name}.inc CONTENT "R\"asset(@text@)asset\"\n" @ONLY)
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${assets})
target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/assets)
