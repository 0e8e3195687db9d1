#pragma once

#include <cstdint>
#include <memory>

#include "host_tools/model/presenter.hpp"
#include "host_tools/model/run/plan.hpp"

namespace qcortex::host {

/// A learner on its way through rows that repeat. The seed of its design sets the starting weights
/// and the order of the rows.
class Training {
 public:
  Training(const Design& design, RowsView rows, bool in_order, int kernel)
      : feed_(feed_from_rows(rows, design.settings.seed, in_order)),
        trainer_(make_trainer(design, {.kernel = kernel})),
        presenter_(*feed_, *trainer_) {}

  /// Learns on until this many have been presented in all.
  Model after_patches(std::uint64_t patches) {
    presented_ += presenter_.present(patches - presented_);
    return trainer_->model();
  }

  /// Learns on until it has converged, or clearly will not.
  Model finish() {
    for (std::uint64_t more = 0;;) {
      Model model = after_patches(presented_ + more);
      model.bookmark.to_convergence = true;
      more = patches_past_goal(model);
      if (more == 0) return model;
    }
  }

 private:
  std::unique_ptr<Feed> feed_;
  std::unique_ptr<Trainer> trainer_;
  Presenter presenter_;
  std::uint64_t presented_ = 0;
};

}  // namespace qcortex::host
