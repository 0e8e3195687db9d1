#pragma once

#include "host_tools/io/feeds/feed.hpp"
#include "qcortex/random.hpp"

namespace qcortex::host {

/// The most rows that a feed holds at once. The learner keeps a padded copy of each.
Eigen::Index most_pool_rows(int inputs);

/// A feed whose every pass goes once through a pool of rows in memory.
class PoolFeed : public Feed {
 public:
  void skip(std::uint64_t patches) final;
  Pass next() final;

 protected:
  PoolFeed(FeedFacts facts, std::uint32_t seed, bool shuffled);

  virtual std::uint64_t pool_of(std::uint64_t pass) const = 0;
  virtual std::uint64_t size(std::uint64_t pool) const = 0;
  /// The view lasts until the next call.
  virtual RowsView load(std::uint64_t pool) = 0;
  /// After how many passes the sizes repeat.
  virtual std::uint64_t period() const { return 1; }

 private:
  /// Shuffling every row for every pass would cost as much as a narrow layer takes to learn from
  /// it. So the rows are shuffled once, and each pass cuts that deck and shuffles hands of it.
  void deal(Random random);

  std::uint32_t seed_;
  bool shuffled_;
  std::uint64_t pass_ = 0;
  std::uint64_t skipped_ = 0;  ///< patches of the coming pass
  std::optional<std::uint64_t> loaded_;
  const float* rows_ = nullptr;
  std::vector<std::uint32_t> deck_;  ///< and then its first hand again
  std::vector<std::uint32_t> hands_;
  std::vector<std::uint32_t> order_;
};

}  // namespace qcortex::host
