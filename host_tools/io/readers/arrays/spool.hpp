#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "host_tools/io/readers/arrays/stored_array.hpp"

namespace qcortex::host {

/// A temporary file without a name. Compressed arrays are unpacked into one, so that they can be
/// read in any order whatever their size.
class Spool {
 public:
  /// Refuses at once if `size` bytes would not fit. `owner` is for messages.
  Spool(std::string owner, std::uint64_t size);
  Spool(const Spool&) = delete;
  Spool& operator=(const Spool&) = delete;
  ~Spool();

  void write(std::string_view bytes);
  /// A path that opens it, for as long as it lasts.
  std::string path() const;
  /// The contents, which outlast the spool.
  ArrayBytes map() const;

 private:
  [[noreturn]] void refuse(std::string_view cause) const;

  std::string owner_;
  std::string folder_;
  int descriptor_ = -1;
};

/// Calls `unpack` when the bytes are first wanted, and keeps them.
std::function<ArrayBytes()> unpacked_once(std::function<ArrayBytes()> unpack);

}  // namespace qcortex::host
