#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "qcortex/learner.hpp"
#include "rule/arena.hpp"

namespace qcortex::QCORTEX_KERNEL {

/// Notices a frozen camera or a covered lens: a window in which no value strays more than 1/4
/// from the window's first patch. Learning from it would only wear the weights away.
class Stillness {
 public:
  Stillness(const Settings& settings, Arena& arena)
      : first_(arena.take<std::int16_t>(settings.inputs)),
        inputs_(settings.inputs),
        tolerance_((1 << settings.formats.input.fraction) / 4) {}

  /// `position` is that of the first of `patches` in the window.
  void watch(std::span<const Patch> patches, std::uint32_t position) {
    if (position == 0) {
      std::copy_n(patches.front(), inputs_, first_);
      moved_ = false;
    }
    for (auto patch = patches.begin(); !moved_ && patch != patches.end(); ++patch) {
      for (int i = 0; i < inputs_; ++i) moved_ |= magnitude((*patch)[i] - first_[i]) > tolerance_;
    }
  }

  bool moved() const { return moved_; }

  bool transfer(Archive& archive) { return archive.flag(moved_) && archive.row(first_, inputs_); }

 private:
  std::int16_t* first_;
  int inputs_;
  std::int32_t tolerance_;
  bool moved_ = false;
};

}  // namespace qcortex::QCORTEX_KERNEL
