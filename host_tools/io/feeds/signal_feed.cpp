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
  SignalPools(std::unique_ptr<Screening> recording, const Whitening* whitening, int threads)
      : recording_(std::move(recording)),
        reader_(recording_->rows(), whitening, threads),
        rows_(recording_->length()),
        wide_(whitening != nullptr && whitening->raw() > 128) {
    const Index most = most_pool_rows(inputs());
    if (std::cmp_less_equal(rows_, most)) {
      whole_ = read(0, static_cast<Index>(rows_)).data();
    } else {
      run_ = most / 2 / runs_per_pool;
      count_ = (rows_ - 1) / (run_ * runs_per_pool) + 1;
    }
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
    if (std::exchange(gathered_pool_, pool) == pool) return view(gathered_);
    gathered_.resize(size(pool, true), inputs());
    if (wide_ && !store_) store_ = std::make_unique<PoolStore>(rows_ * inputs() * sizeof(float));
    if (store_ && store_->fetch(pool, gathered_)) return view(gathered_);
    Index done = 0;
    for (std::uint64_t first = pool * run_; first < rows_; first += run_ * count_) {
      const RowsView run = read(first, std::min(run_, rows_ - first));
      gathered_.middleRows(done, run.rows()) = run;
      done += run.rows();
    }
    if (store_) store_->keep(pool, gathered_);
    return view(gathered_);
  }

 private:
  static constexpr std::uint64_t runs_per_pool = 512;

  std::uint64_t start(std::uint64_t pool) const {
    return std::min(rows_, pool * run_ * runs_per_pool);
  }

  RowsView read(std::uint64_t first, Index count) {
    SignalSource& source = recording_->rows();
    source.seek(first);
    const RowsView rows = reader_.next(count);
    if (rows.rows() < count) fail("{} shrank while it was being read", source.info().name);
    return rows;
  }

  std::unique_ptr<Screening> recording_;
  WhiteReader reader_;
  std::uint64_t rows_;
  bool wide_;
  std::unique_ptr<PoolStore> store_;
  const float* whole_ = nullptr;
  std::uint64_t run_ = 0;
  std::uint64_t count_ = 1;
  Rows gathered_;
  std::optional<std::uint64_t> gathered_pool_;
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
  if (is_white_but_for_chance(rows, threads)) return true;
  const std::uint64_t length = recording.length();
  recording.leave_out_faults();
  return recording.length() < length && is_white_but_for_chance(rows, threads);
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
  SignalPools pools(std::move(recording), applied ? &*applied : nullptr, settings.threads);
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
