#pragma once

#include <string>
#include <vector>

#include "host_tools/io/readers/input_file.hpp"

namespace qcortex::host {

struct FolderContents {
  std::vector<std::string> paths;
  std::vector<InputFile> files;  ///< one for each path; all images or all signals
  std::vector<std::string> strays;
};

/// Opens what a folder and those inside it mostly hold, in sorted order. Hidden files are ignored.
/// A file that cannot be read is refused if it is of the kind in use, and is otherwise a stray.
FolderContents open_folder(const std::string& folder, const InputSettings& settings);

}  // namespace qcortex::host
