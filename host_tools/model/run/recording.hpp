#pragma once

#include <cstdint>
#include <string>
#include <vector>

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
  /// Ends with `last`, and numbers the sources of every snapshot as that does.
  void save(const Model& last, const std::string& path);

 private:
  /// Moves each neuron's rows, in all snapshots, to where `outputs` has them.
  void renumber(const std::vector<int>& outputs);

  std::vector<int> outputs_;
  std::string settings_;
  Snapshots snapshots_;
};

}  // namespace qcortex::host
