#pragma once

#include <memory>
#include <string>

#include "host_tools/io/files/element.hpp"
#include "host_tools/io/writers/row_writer.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {

/// The program that read standard output has ended.
class ReaderGone : public Error {
 public:
  using Error::Error;
};

/// Whether `path` is "-", ends in .raw, .bin or .pcm, or has no extension.
bool takes_bare_rows(const std::string& path);

/// Writes values one after another with no header, as float32, int16 or int32. Integers are rounded
/// and saturated. "-" is standard output.
std::unique_ptr<RowWriter> open_bare_writer(const std::string& path, Element element);

}  // namespace qcortex::host
