#pragma once

#include <cstdint>
#include <string>

#include "host_tools/model/model.hpp"
#include "host_tools/model/run/snapshots.hpp"

namespace qcortex::host {

/// Weights and steps over time, in bounded memory.
class Recording {
 public:
  /// Takes the first snapshot, and then one every `interval` patches.
  Recording(const Model& start, std::uint64_t interval);

  /// Puts before its first snapshot the earlier ones of the record at `path`, which it must join.
  void go_on_from(const std::string& path);

  /// The count of patches at which the next snapshot is due.
  std::uint64_t due() const { return snapshots_.due(); }
  void add(const Model& model);
  void save(const std::string& path) const;

 private:
  std::string settings_;
  Snapshots snapshots_;
};

}  // namespace qcortex::host
