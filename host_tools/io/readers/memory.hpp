#pragma once

#include <vector>
#include "host_tools/io/readers/image_source.hpp"
#include "host_tools/io/readers/signal_file.hpp"

namespace qcortex::host {

/// A matrix, read as a .npy file of it would be. It must outlive its readers.
SignalFile signals_in_memory(RowsView samples);
SignalFile signals_in_memory(MatrixView samples);

/// Images, read as a file for each would be: in grey, or with 3 `bands` in colour.
ImageSource images_in_memory(const std::vector<Image>& images, int bands = 1);

}  // namespace qcortex::host
