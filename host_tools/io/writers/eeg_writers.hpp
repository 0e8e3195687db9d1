#pragma once

#include "host_tools/io/writers/row_writer.hpp"

// Each writes the file of `origin` again, with new samples for its columns.

namespace qcortex::host {

std::unique_ptr<RowWriter> open_edf_writer(const std::string& path, const Origin& origin);
std::unique_ptr<RowWriter> open_eeglab_writer(const std::string& path, const Origin& origin);

}  // namespace qcortex::host
