#include <algorithm>
#include <utility>

#include "host_tools/io/checks/screening.hpp"
#include "host_tools/io/checks/whiteness.hpp"
#include "host_tools/io/feeds/feeds.hpp"
#include "host_tools/io/feeds/pool_feed.hpp"
#include "host_tools/io/feeds/pool_store.hpp"
#include "host_tools/io/feeds/white_reader.hpp"
#include "host_tools/io/whitening/estimate.hpp"
#include "host_tools/numerics/pca/pca.hpp"
#include "host_tools/support/error.hpp"
#include "host_tools/support/feedback.hpp"
#include "qcortex/settings.hpp"

namespace qcortex::host {
namespace {

using Eigen::Index;

/// Signals as pools. If they do not fit in one, they are cut into short runs that are dealt out in
/// turn, so that every pool spans the whole recording.
class SignalPools {
 public:
  SignalPools(std::unique_ptr<Screening> recording, const Whitening* whitening,
              const FeedSettings& settings)
      : recording_(std::move(recording)),
        inputs_(whitening != nullptr ? whitening->kept() : recording_->rows().info().columns),
        rows_(recording_->length()),
        run_(most_pool_rows(inputs_) / 2 / runs_per_pool),
        count_(std::cmp_less_equal(rows_, most_pool_rows(inputs_))
                   ? 1
                   : (rows_ - 1) / (run_ * runs_per_pool) + 1),
        // Dealt pools serve only for learning, and may have to be whitened on every pass.
        reader_(whitening, settings.threads,
                count_ > 1 && !settings.in_order ? Accuracy::of_samples : Accuracy::of_floats) {
    if (count_ == 1 || settings.in_order || whitening == nullptr) return;
    if (settings.samples) {
      store_ = std::make_unique<PoolStore>();
    } else if (whitening->raw() > 128 || whitening->highpass != 0 ||
               recording_->rows().info().by_channel) {
      store_ = std::make_unique<PoolStore>(rows_ * inputs_ * sizeof(float));
    }
  }

  int inputs() const { return inputs_; }
  std::uint64_t rows() const { return rows_; }
  std::uint64_t count() const { return count_; }
  std::uint64_t size(std::uint64_t pool, bool dealt) const {
    return rows_ - rows_in(others(pool, dealt));
  }

  /// Unless `dealt`, a pool is one stretch of the recording.
  RowsView load(std::uint64_t pool, bool dealt) {
    const auto count = static_cast<Index>(size(pool, dealt));
    const std::pair wanted(pool, dealt || count_ == 1);
    if (loaded_ != wanted) {
      white_ = store_ ? store_->fetch(pool, count * inputs_) : nullptr;
      if (white_ == nullptr) white_ = read(pool, dealt, count);
      loaded_ = wanted;
    }
    return {white_, count, inputs_};
  }

 private:
  static constexpr std::uint64_t runs_per_pool = 512;

  const float* read(std::uint64_t pool, bool dealt, Index count) {
    excerpt_ = std::make_unique<Excerpt>(recording_->rows());
    excerpt_->leave_out(others(pool, dealt));
    const RowsView white = reader_.next(*excerpt_, count);
    if (white.rows() < count) fail("{} shrank while it was being read", excerpt_->info().name);
    if (store_) store_->keep(pool, white);
    return white.data();
  }

  /// The rows of all the other pools.
  Stretches others(std::uint64_t pool, bool dealt) const {
    const std::uint64_t run = count_ == 1 ? rows_ : dealt ? run_ : run_ * runs_per_pool;
    Stretches all;
    for (std::uint64_t from = 0, own = pool * run; from < rows_; own += run * count_) {
      if (own > from) all.push_back({from, std::min(own, rows_) - from});
      from = own + run;
    }
    return all;
  }

  std::unique_ptr<Screening> recording_;
  int inputs_;
  std::uint64_t rows_;
  std::uint64_t run_;
  std::uint64_t count_;
  WhiteReader reader_;
  std::unique_ptr<Excerpt> excerpt_;  ///< it may hold the white rows
  std::unique_ptr<PoolStore> store_;
  std::optional<std::pair<std::uint64_t, bool>> loaded_;
  const float* white_ = nullptr;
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

/// Whether the neurons can hear a recording as it is. The whiter their input, the more accurate
/// they are, so roughly white will do only where nothing better can be had or is wanted.
bool is_white_already(Screening& recording, bool every_row, int threads) {
  SignalSource& rows = recording.rows();
  const int columns = rows.info().columns;
  if (columns > max_inputs) return false;
  if (every_row || std::cmp_less_equal(recording.length(), columns)) {
    rows.seek(0);
    return !why_not_white(rows.next(most_pool_rows(columns)));
  }
  if (is_white_but_for_chance(recording, threads)) return true;
  const std::uint64_t length = recording.length();
  recording.leave_out_faults();
  return recording.length() < length && is_white_but_for_chance(recording, threads);
}

}  // namespace

std::unique_ptr<Feed> signal_feed(Source source, FeedFacts facts, const FeedSettings& settings) {
  const std::string name = source.signals->info().name;
  auto recording = std::make_unique<Screening>(std::move(source.signals), settings.threads);
  const bool every_row = settings.every_row.value_or(settings.in_order);
  // Once shuffled, frozen rows would get past the learner's stillness gate.
  if (!every_row) recording->leave_out_frozen();

  const bool own = !facts.whitening && settings.may_whiten;
  if (facts.is_raw) {
    const int block = facts.whitening->highpass;
    if (!every_row || block != 0) recording->leave_out_faults_and_drift(block);
  } else if (own && (settings.pca != PcaSettings{} ||
                     !is_white_already(*recording, every_row, settings.threads))) {
    Whitening found = whiten_signals(*recording, settings.pca, settings.input, settings.threads);
    keep_axes_if_nearly_white(found);
    facts.whitening = std::make_shared<Whitening>(std::move(found));
    facts.is_raw = true;
  }

  std::optional<Whitening> applied;
  if (facts.is_raw) applied = *facts.whitening;
  if (applied && applied->highpass != 0) applied->mean.setZero();  // it went with the baseline
  SignalPools pools(std::move(recording), applied ? &*applied : nullptr, settings);
  const RowsView sample = pools.load(0, true);
  if (const auto fault = own ? std::nullopt : why_not_white(sample)) {
    if (settings.must_be_white || !facts.is_raw) {
      throw Error(not_white_message(name, *fault, settings));
    }
    note(fmt::format("{} is not white under {}: {}", name, settings.whitening, *fault));
  }
  facts.inputs = pools.inputs();
  facts.length = pools.rows();
  facts.identity = identity(settings, pools.rows(), sample);
  return std::make_unique<SignalFeed>(std::move(facts), std::move(pools), settings);
}

}  // namespace qcortex::host
