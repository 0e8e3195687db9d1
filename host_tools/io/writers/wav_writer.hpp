#pragma once

#include "host_tools/io/writers/row_writer.hpp"

namespace qcortex::host {

/// Float32 WAV, or RF64 once it passes the 4 GiB that WAV can hold.
std::unique_ptr<RowWriter> open_wav_writer(const std::string& path, const SignalInfo& layout);

}  // namespace qcortex::host
