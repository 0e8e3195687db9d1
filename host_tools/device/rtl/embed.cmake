# Writes OUTPUT, which defines the rtl_sources() of sources.hpp as the text of FILES.
set(code "#include \"host_tools/device/rtl/sources.hpp\"\n\n")
string(APPEND code "std::vector<qcortex::host::SourceFile> qcortex::host::rtl_sources() {\n  return {\n")
foreach(path IN LISTS FILES)
  cmake_path(GET path FILENAME name)
  file(READ ${path} text)
  string(APPEND code "{\"${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE ${OUTPUT} "${code}  };\n}\n")
