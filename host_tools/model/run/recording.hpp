#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "host_tools/model/model.hpp"

namespace qcortex::host {

/// Weights and steps over time, in bounded memory: when it is full, every other snapshot goes, and
/// later ones are taken half as often.
class Recording {
 public:
  /// Takes the first snapshot, and then one every `interval` patches.
  Recording(const Model& start, std::uint64_t interval);

  /// Puts before its first snapshot the earlier ones of the record at `path`, which it must join.
  void go_on_from(const std::string& path);

  /// The count of patches at which the next snapshot is due.
  std::uint64_t due() const { return (patches_.back() / interval_ + 1) * interval_; }
  void add(const Model& model);
  void save(const std::string& path) const;

 private:
  void thin();

  std::string settings_;
  std::uint64_t neurons_;
  std::uint64_t inputs_;
  std::uint64_t interval_;
  std::vector<std::uint64_t> patches_;
  std::vector<std::uint64_t> updates_;
  std::vector<float> weights_;
  std::vector<float> steps_;
};

}  // namespace qcortex::host
