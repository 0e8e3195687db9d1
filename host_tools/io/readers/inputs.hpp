#pragma once

#include <cstddef>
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

}  // namespace qcortex::host
