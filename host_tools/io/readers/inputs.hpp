#pragma once

#include <memory>
#include <string>
#include <vector>

#include "host_tools/io/readers/image_source.hpp"
#include "host_tools/io/readers/input_settings.hpp"
#include "host_tools/io/readers/signal_source.hpp"

namespace qcortex::host {

/// What INPUT... holds: images or signals, never both and never neither.
struct Inputs {
  ImageSource images;                     ///< empty for signals
  std::unique_ptr<SignalSource> signals;  ///< null for images
  std::vector<std::string> files;         ///< every file that will be read, for `check_output`
};

/// Opens files, and nested folders in sorted order. Stray files in folders are skipped with a
/// note; a named file that cannot serve is refused with the cause. Pipes are not read here.
Inputs open_inputs(const std::vector<std::string>& paths, const InputSettings& settings = {});

/// A regular file of float32 rows with no header. A remainder that is not a whole row is reported.
std::unique_ptr<SignalSource> open_bare_rows(const std::string& path, int columns);

}  // namespace qcortex::host
