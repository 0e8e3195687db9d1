#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host_tools/studies/comparison/experiment.hpp"

namespace qcortex::host {

/// What a sweep keeps of one run.
struct CellResult {
  double loss;
  double correlation;
};

/// Finished runs, one file each, so that any number of processes can add to them and any can be
/// killed. A file counts only for the very data, settings and release that made it.
class CellStore {
 public:
  CellStore(std::string folder, const Experiment& experiment);

  /// The result of each of `cells`. Those that are not in the store are run, in parallel.
  std::vector<CellResult> results(const std::vector<Design>& cells, const std::string& label);

  /// How many cells this store has run itself.
  std::size_t cells_run() const { return cells_run_; }

 private:
  std::string identity(const Design& cell) const;
  std::string path(const std::string& identity) const;
  std::optional<CellResult> find(const std::string& identity) const;
  CellResult run(const Design& cell, const std::string& identity) const;

  std::string folder_;
  const Experiment& experiment_;
  std::string data_;
  std::size_t cells_run_ = 0;
};

}  // namespace qcortex::host
