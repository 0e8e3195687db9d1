#include <algorithm>
#include <utility>

#include "host_tools/io/checks/freeze_finder.hpp"
#include "host_tools/io/checks/whiteness.hpp"
#include "host_tools/io/feeds/feeds.hpp"
#include "host_tools/io/feeds/pool_feed.hpp"
#include "host_tools/io/feeds/white_reader.hpp"
#include "host_tools/support/error.hpp"
#include "host_tools/support/feedback.hpp"

namespace qcortex::host {
namespace {

using Eigen::Index;

/// Signals as pools. If they do not fit in one, they are cut into short runs that are dealt out in
/// turn, so that every pool spans the whole recording.
class SignalPools {
 public:
  /// Reads every row once, so that bad input is refused before any work is done.
  SignalPools(std::unique_ptr<SignalSource> source, const Whitening* whitening,
              const FeedSettings& settings)
      : source_(std::move(source)),
        reader_(std::make_unique<Excerpt>(*source_), whitening, settings.threads) {
    const Stretches frozen = survey();
    if (frozen.empty() || settings.keep_frozen.value_or(settings.in_order)) return;
    // Once shuffled, these rows would get past the learner's stillness gate.
    note(fmt::format("{}: left out {}", source_->info().name, describe(frozen, "frozen")));
    static_cast<Excerpt&>(reader_.source()).leave_out(frozen);
    survey();
  }

  int inputs() const { return reader_.inputs(); }
  std::uint64_t rows() const { return rows_; }
  std::uint64_t count() const { return count_; }

  std::uint64_t size(std::uint64_t pool, bool dealt) const {
    if (whole_ != nullptr) return rows_;
    if (!dealt) return start(pool + 1) - start(pool);
    const std::uint64_t round = run_ * count_;
    const std::uint64_t last = std::clamp(rows_ % round, pool * run_, (pool + 1) * run_);
    return rows_ / round * run_ + last - pool * run_;
  }

  /// Unless `dealt`, a pool is one stretch of the recording.
  RowsView load(std::uint64_t pool, bool dealt) {
    if (whole_ != nullptr) return {whole_, static_cast<Index>(rows_), inputs()};
    if (!dealt) return read(start(pool), size(pool, false));
    gathered_.resize(size(pool, true), inputs());
    Index done = 0;
    for (std::uint64_t first = pool * run_; first < rows_; first += run_ * count_) {
      const RowsView run = read(first, std::min(run_, rows_ - first));
      gathered_.middleRows(done, run.rows()) = run;
      done += run.rows();
    }
    return view(gathered_);
  }

 private:
  static constexpr std::uint64_t runs_per_pool = 512;

  /// Lays out the pools, and finds the frozen stretches.
  Stretches survey() {
    rows_ = 0;
    count_ = 1;
    const Index most = most_pool_rows(inputs());
    SignalSource& source = reader_.source();
    if (std::cmp_less_equal(source.info().rows.value_or(0), most)) {
      const RowsView start = reader_.next(source.info().rows.value_or(most) + 1);
      rows_ = start.rows();
      if (start.rows() <= most) {
        whole_ = start.data();
        return FreezeFinder::find(start);
      }
      source.seek(rows_ = 0);  // rows are compared before whitening from here on
    }
    FreezeFinder freezes;
    Progress progress("checking", source.info().rows.value_or(0));
    const Index block = (1 << 18) / source.info().columns + 1;
    for (;;) {
      const RowsView rows = source.next(block);
      if (rows.rows() == 0) break;
      freezes.add(rows);
      progress.show(rows_ += rows.rows());
    }
    run_ = most / 2 / runs_per_pool;
    count_ = (rows_ - 1) / (run_ * runs_per_pool) + 1;
    return freezes.finish();
  }

  std::uint64_t start(std::uint64_t pool) const {
    return std::min(rows_, pool * run_ * runs_per_pool);
  }

  RowsView read(std::uint64_t first, Index count) {
    reader_.source().seek(first);
    const RowsView rows = reader_.next(count);
    if (rows.rows() < count)
      fail("{} shrank while it was being read", reader_.source().info().name);
    return rows;
  }

  std::unique_ptr<SignalSource> source_;
  WhiteReader reader_;  ///< of an excerpt of `source_`
  std::uint64_t rows_ = 0;
  const float* whole_ = nullptr;
  std::uint64_t run_ = 0;
  std::uint64_t count_ = 1;
  Rows gathered_;
};

class SignalFeed final : public PoolFeed {
 public:
  SignalFeed(FeedFacts facts, SignalPools pools, const FeedSettings& settings)
      : PoolFeed(std::move(facts), settings.seed, !settings.in_order),
        pools_(std::move(pools)),
        dealt_(!settings.in_order) {}

 private:
  std::uint64_t period() const override { return pools_.count(); }
  std::uint64_t pool_of(std::uint64_t pass) const override { return pass % period(); }
  std::uint64_t size(std::uint64_t pool) const override { return pools_.size(pool, dealt_); }
  RowsView load(std::uint64_t pool) override { return pools_.load(pool, dealt_); }

  SignalPools pools_;
  bool dealt_;
};

}  // namespace

std::unique_ptr<Feed> signal_feed(Source source, FeedFacts facts, const FeedSettings& settings) {
  const std::string name = source.signals->info().name;
  const bool raw = !settings.whitening.empty();
  SignalPools pools(std::move(source.signals), raw ? facts.whitening.get() : nullptr, settings);
  if (pools.rows() == 0) fail("{} holds no samples", name);

  const RowsView sample = pools.load(0, true);
  if (const auto fault = why_not_white(sample)) {
    if (settings.must_be_white || !raw) throw Error(not_white_message(name, *fault, settings));
    note(fmt::format("{} is not white under {}: {}", name, settings.whitening, *fault));
  }
  facts.length = pools.rows();
  facts.identity = identity(settings, pools.rows(), sample);
  return std::make_unique<SignalFeed>(std::move(facts), std::move(pools), settings);
}

}  // namespace qcortex::host
