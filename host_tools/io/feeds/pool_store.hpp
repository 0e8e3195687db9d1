#pragma once

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <map>
#include <optional>

#include "host_tools/io/readers/arrays/spool.hpp"
#include "host_tools/support/error.hpp"
#include "host_tools/support/large_buffer.hpp"
#include "host_tools/support/matrix.hpp"

namespace qcortex::host {

/// Keeps white pools, where making them again would cost as much as learning from them.
class PoolStore {
 public:
  /// In memory, beside samples that are there too.
  PoolStore() = default;
  /// In a temporary file. Without room for `bytes` it keeps nothing, which costs only time.
  explicit PoolStore(std::uint64_t bytes) : in_memory_(false) {
    try {
      spool_.emplace("the white rows", bytes);
    } catch (const Error&) {
      spool_.reset();
    }
  }

  void keep(std::uint64_t pool, const RowsView& rows) {
    if (in_memory_) std::copy_n(rows.data(), rows.size(), held_[pool].reserve(rows.size()));
    if (!spool_) return;
    const std::size_t bytes = rows.size() * sizeof(float);
    spool_->write({reinterpret_cast<const char*>(rows.data()), bytes});
    places_[pool] = end_;
    end_ += static_cast<std::streamoff>(bytes);
  }

  /// The pool's `count` values, until the next call. Null if it was not kept.
  const float* fetch(std::uint64_t pool, std::size_t count) {
    if (held_.contains(pool)) return held_[pool].data();
    if (!spool_ || !places_.contains(pool)) return nullptr;
    std::ifstream file(spool_->path(), std::ios::binary);
    file.seekg(places_[pool]);
    file.read(reinterpret_cast<char*>(fetched_.reserve(count)), count * sizeof(float));
    return file.good() ? fetched_.data() : nullptr;
  }

 private:
  bool in_memory_ = true;
  std::map<std::uint64_t, LargeBuffer<float>> held_;
  std::optional<Spool> spool_;
  std::map<std::uint64_t, std::streamoff> places_;
  std::streamoff end_ = 0;
  LargeBuffer<float> fetched_;
};

}  // namespace qcortex::host
