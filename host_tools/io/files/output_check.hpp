#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace qcortex::host {

enum class OutputKind : std::uint8_t {
  model,
  whitening,
  record,
  header,  ///< of `export`
  codes,   ///< a row of responses for each sample
  white_rows,
  signals,  ///< a recording, cleaned or reconstructed
  picture,
  page,
  bare_rows  ///< values with no header, which nothing but their history tells from a recording
};

/// Refuses, before any work is done, an output that cannot be written, is one of `inputs`, has the
/// extension of another format, or would replace a file of another kind.
void check_output(const std::string& path, OutputKind kind,
                  const std::vector<std::string>& inputs = {});

/// The same for a file whose name the user did not choose, of which only the first two can be true.
void check_output(const std::string& path, const std::vector<std::string>& inputs = {});

/// Whether `output` exists, was not written by qcortex, and could have come from one shell pattern
/// with `input`, as in -o day*.csv.
bool may_come_from_pattern(const std::string& output, const std::string& input);

}  // namespace qcortex::host
