#pragma once

#include <cstdint>
#include <span>

#include "host_tools/io/feeds/feed.hpp"
#include "host_tools/model/trainer.hpp"

namespace qcortex::host {

/// Moves patches from a feed to a trainer, a stretch at a time.
class Presenter {
 public:
  Presenter(Feed& feed, Trainer& trainer) : feed_(feed), trainer_(trainer) {}

  /// Presents the next `patches`, and returns how many: fewer only when the stream ends.
  std::uint64_t present(std::uint64_t patches);
  /// The same, but it stops at the end of a pass, so a slow pipe holds it up only once.
  std::uint64_t present_some(std::uint64_t most);

  /// Whether the last exception came from the feed, and so left the trainer whole.
  bool feed_failed() const { return reading_; }

 private:
  Feed& feed_;
  Trainer& trainer_;
  std::span<const std::uint32_t> waiting_;
  bool reading_ = false;
};

}  // namespace qcortex::host
