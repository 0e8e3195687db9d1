#pragma once

#include <cstdint>
#include <span>

#include <algorithm>
#include "host_tools/io/feeds/feed.hpp"
#include "host_tools/model/trainer.hpp"

namespace qcortex::host {

/// Moves patches from a feed to a trainer, a stretch at a time.
class Presenter {
 public:
  Presenter(Feed& feed, Trainer& trainer)
      : feed_(feed), trainer_(trainer), sample_(1024, feed.inputs()) {}

  /// Presents the next `patches`, and returns how many: fewer only when the stream ends.
  std::uint64_t present(std::uint64_t patches);
  /// The same, but it stops at the end of a pass, so a slow pipe holds it up only once.
  std::uint64_t present_some(std::uint64_t most);

  /// Whether the last exception came from the feed, and so left the trainer whole.
  bool feed_failed() const { return reading_; }

  /// A thin sample of the recent patches.
  RowsView sample() const {
    return {sample_.data(), std::min(sampled_, sample_.rows()), sample_.cols()};
  }

 private:
  Feed& feed_;
  Trainer& trainer_;
  std::span<const std::uint32_t> waiting_;
  bool reading_ = false;
  const float* rows_ = nullptr;
  Rows sample_;
  Eigen::Index sampled_ = 0;
  std::size_t next_sample_ = 0;
};

}  // namespace qcortex::host
