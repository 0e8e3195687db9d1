#pragma once

#include <cstdint>
#include <fstream>
#include <map>
#include <optional>

#include "host_tools/io/readers/arrays/spool.hpp"
#include "host_tools/support/error.hpp"
#include "host_tools/support/matrix.hpp"

namespace qcortex::host {

/// White pools in a temporary file, for inputs so wide that whitening a row again on every pass
/// would cost several times as much as learning from it.
class PoolStore {
 public:
  /// Without room for `bytes` it keeps nothing, which costs only time.
  explicit PoolStore(std::uint64_t bytes) {
    try {
      spool_.emplace("the white rows", bytes);
    } catch (const Error&) {
      spool_.reset();
    }
  }

  void keep(std::uint64_t pool, const Rows& rows) {
    if (!spool_) return;
    const std::size_t bytes = rows.size() * sizeof(float);
    spool_->write({reinterpret_cast<const char*>(rows.data()), bytes});
    places_[pool] = end_;
    end_ += static_cast<std::streamoff>(bytes);
  }

  /// Fills `rows`, which have the pool's size. False if it was not kept.
  bool fetch(std::uint64_t pool, Rows& rows) const {
    if (!places_.contains(pool)) return false;
    std::ifstream file(spool_->path(), std::ios::binary);
    file.seekg(places_.at(pool));
    return file.read(reinterpret_cast<char*>(rows.data()), rows.size() * sizeof(float)).good();
  }

 private:
  std::optional<Spool> spool_;
  std::map<std::uint64_t, std::streamoff> places_;
  std::streamoff end_ = 0;
};

}  // namespace qcortex::host
