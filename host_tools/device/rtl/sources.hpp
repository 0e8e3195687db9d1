#pragma once

#include <string_view>
#include <vector>

namespace qcortex::host {

struct SourceFile {
  std::string_view name;
  std::string_view text;
};

/// The files of firmware_model/rtl, as they were when the program was built.
std::vector<SourceFile> rtl_sources();

}  // namespace qcortex::host
