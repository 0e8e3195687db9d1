#pragma once

#include <atomic>
#include <string>

#include "host_tools/studies/comparison/experiment.hpp"

namespace qcortex::host {

/// The weights of finished runs, one file each, so that any number of processes can add to them and
/// any can be killed. A file counts only for the very data, settings and program that made it.
class CellStore {
 public:
  /// `program` is the path of the executable, which holds the rule.
  CellStore(std::string folder, const std::string& program);

  /// Like `learn`, unless the store has the answer. Its model has only the design and the weights.
  Run run(const Design& design, const Experiment& experiment);

  /// How many cells this store has learned itself.
  std::size_t cells_run() const { return cells_run_; }

 private:
  std::string folder_;
  std::string program_digest_;
  std::atomic<std::size_t> cells_run_ = 0;
};

}  // namespace qcortex::host
