#pragma once

#include <string_view>
#include <vector>

namespace qcortex::host {

/// A file that is part of the program, as it was when that was built.
struct EmbeddedFile {
  const char* name;
  std::string_view bytes;
};

// Each is defined by a call of embed_files in a build.cmake.
std::vector<EmbeddedFile> embedded_photographs();
std::vector<EmbeddedFile> embedded_credits();
std::vector<EmbeddedFile> embedded_verilog();
std::vector<EmbeddedFile> embedded_page_parts();

}  // namespace qcortex::host
