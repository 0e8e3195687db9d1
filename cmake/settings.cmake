# Compiler settings for this project's own targets. Nothing here reaches a parent project.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
elseif(NOT " ${CMAKE_CXX_FLAGS}" MATCHES " -O")
  # A parent that has made no choice would get kernels many times slower.
  add_compile_options($<$<CONFIG:>:-O2>)
endif()

add_compile_options(-Wall -Wextra -Wshadow)
if(QCORTEX_WERROR)
  add_compile_options(-Werror)
endif()
if(QCORTEX_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -O1 -g1)
  add_link_options(-fsanitize=address,undefined)
endif()
