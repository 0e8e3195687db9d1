#include "host_tools/io/feeds/pool_feed.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

#include "qcortex/random.hpp"

namespace qcortex::host {
namespace {

constexpr std::uint32_t shuffle_label = 0x53485546;  // apart from the learner's draws
constexpr int widest_dealt = 24;

void shuffle(std::vector<std::uint32_t>& order, std::size_t size, Random random) {
  order.resize(size);
  for (std::uint32_t next = 0; next < size; ++next) {
    const std::uint32_t place = random.below(next + 1, next);
    order[next] = order[place];
    order[place] = next;
  }
}

class RowsFeed final : public PoolFeed {
 public:
  RowsFeed(RowsView rows, std::uint32_t seed, bool in_order)
      : PoolFeed({.inputs = static_cast<int>(rows.cols()), .length = rows.rows()}, seed, !in_order),
        all_(rows) {}

 private:
  std::uint64_t pool_of(std::uint64_t /*pass*/) const override { return 0; }
  std::uint64_t size(std::uint64_t /*pool*/) const override { return all_.rows(); }
  RowsView load(std::uint64_t /*pool*/) override { return all_; }

  RowsView all_;
};

}  // namespace

Eigen::Index most_pool_rows(int inputs) { return std::min(12'000'000 / inputs, 1 << 20); }

PoolFeed::PoolFeed(FeedFacts facts, std::uint32_t seed, bool shuffled)
    : Feed(std::move(facts)), seed_(seed), shuffled_(shuffled) {}

void PoolFeed::skip(std::uint64_t patches) {
  loaded_.reset();  // the next pass may go to another learner
  std::uint64_t per_period = 0;
  for (std::uint64_t pass = 0; pass < period(); ++pass) per_period += size(pool_of(pass));
  if (per_period == 0) return;
  pass_ = patches / per_period * period();
  skipped_ = patches % per_period;
  while (skipped_ >= size(pool_of(pass_))) skipped_ -= size(pool_of(pass_++));
}

Pass PoolFeed::next() {
  const std::uint64_t pool = pool_of(pass_);
  const bool fresh = loaded_ != pool;
  if (fresh) rows_ = load(pool).data();
  loaded_ = pool;

  order_.resize(size(pool));
  const Random random = Random(seed_).fork(shuffle_label);
  if (shuffled_ && length() && inputs() <= widest_dealt) {
    deal(random);
  } else if (shuffled_) {
    shuffle(order_, order_.size(), random.fork(pass_));
  } else if (fresh) {
    std::iota(order_.begin(), order_.end(), 0);
  }
  ++pass_;
  return {RowsView(rows_, std::ssize(order_), inputs()),
          std::span(order_).subspan(std::exchange(skipped_, 0)), fresh};
}

void PoolFeed::deal(Random random) {
  constexpr std::size_t hand = 8;
  const std::size_t rows = order_.size();
  if (deck_.size() != rows + hand) {
    shuffle(deck_, rows, random.fork(0));
    for (std::size_t i = 0; i < hand; ++i) deck_.push_back(deck_[i]);
  }
  if (pass_ == 0) {
    std::copy_n(deck_.begin(), rows, order_.begin());
    return;
  }
  const std::size_t cut = random.fork(1).below(rows, pass_);
  const auto copy = [&](std::size_t from, std::size_t count, std::size_t to) {
    from += cut;
    std::memcpy(&order_[to], &deck_[from < rows ? from : from - rows], count * sizeof deck_[0]);
  };
  shuffle(hands_, rows / hand, random.fork(2).fork(pass_));
  for (std::size_t i = 0; i < hands_.size(); ++i) copy(hands_[i] * hand, hand, i * hand);
  if (const std::size_t left = rows % hand) copy(rows - left, left, rows - left);
}

std::unique_ptr<Feed> feed_from_rows(RowsView rows, std::uint32_t seed, bool in_order) {
  return std::make_unique<RowsFeed>(rows, seed, in_order);
}

}  // namespace qcortex::host
