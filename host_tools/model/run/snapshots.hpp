#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "host_tools/io/files/npz.hpp"

namespace qcortex::host {

/// Arrays over time, in bounded memory: when it is full, every other snapshot goes, and later ones
/// are taken half as often.
class Snapshots {
 public:
  struct Series {
    std::string key;
    Element element;
    Shape shape;  ///< of one snapshot
    std::string bytes = {};
  };

  /// One is due every `interval` patches. The first of `series` is the one that fills the memory.
  Snapshots(std::uint64_t interval, std::vector<Series> series);

  /// Takes the bytes of one snapshot of each series, unless it has one at `patches`.
  void add(std::uint64_t patches, const std::vector<std::string_view>& values);
  /// The count of patches at which the next is due, once there is a first.
  std::uint64_t due() const { return (patches_.back() / interval_ + 1) * interval_; }

  /// Puts before its first snapshot the earlier ones in `file`. False if they are of another shape.
  bool go_on_from(const Npz& file);
  Series& series(std::size_t index) { return series_[index]; }
  /// Under `patches`, and the key of each series.
  void put(Npz& file) const;

 private:
  void thin();

  std::uint64_t interval_;
  std::vector<std::uint64_t> patches_;
  std::vector<Series> series_;
};

}  // namespace qcortex::host
