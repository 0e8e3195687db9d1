#include "host_tools/model/live/track.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "host_tools/io/files/npz.hpp"
#include "host_tools/model/run/snapshots.hpp"
#include "host_tools/support/error.hpp"
#include "host_tools/support/feedback.hpp"

namespace qcortex::host {
namespace {

using Eigen::Index;

constexpr Index block_rows = 2048;
constexpr int windows_between_looks = 32;

/// The filters over time.
class FilterRecord {
 public:
  FilterRecord(const OnlineEstimator& start, const std::string& path, std::uint64_t interval)
      : path_(path), snapshots_(interval, series(start.tracker().settings())) {
    const std::uint64_t heard = start.tracker().report().samples;
    add(start, heard);
    if (heard == 0 || !std::filesystem::exists(path)) return;
    if (!snapshots_.go_on_from(Npz::load(path))) {
      fail("{} is not the record of the resumed run; give `record` another name", path);
    }
  }

  std::uint64_t due() const { return snapshots_.due(); }

  void add(const OnlineEstimator& estimator, std::uint64_t heard) {
    const Unmixing latest = estimator.unmixing();
    const Rows filters = latest.filters.cast<float>();
    const Eigen::VectorXf offsets = latest.offsets.cast<float>();
    snapshots_.add(heard, {bytes_of(filters), bytes_of(offsets)});
  }

  void save() const {
    Npz file;
    file.put_integer("format_version", 1);
    snapshots_.put(file);
    file.save(path_);
  }

 private:
  static std::vector<Snapshots::Series> series(LiveSettings settings) {
    return {{"filters", float32_element, {settings.neurons, settings.channels}},
            {"offsets", float32_element, {settings.channels}}};
  }

  std::string path_;
  Snapshots snapshots_;
};

class Run {
 public:
  Run(LiveSource& source, OnlineEstimator& estimator, const TrackOutputs& outputs)
      : source_(source),
        estimator_(estimator),
        window_(live_window(estimator.tracker().settings().neurons)),
        files_(outputs, estimator.tracker().settings().neurons, source.info(),
               outputs.bare_samples),
        rows_{.selection = outputs.selection, .cleans = !outputs.reconstruction.empty()},
        status_(status()) {
    if (!outputs.record.empty())
      record_.emplace(estimator, outputs.record, outputs.record_every * window_);
  }

  /// False at the end of the stream.
  bool take_block() {
    const MatrixView rows = source_.next();
    for (Index first = 0; first < rows.rows();) {
      const auto [most, marked_bad] = next_stretch();
      const Index count = std::min(most, rows.rows() - first);
      take({rows.row(first).data(), count, rows.cols()}, marked_bad);
      first += count;
    }
    if (source_.is_pipe() && rows.rows() > 0) files_.each(&RowWriter::reveal);
    return rows.rows() > 0;
  }

  std::uint64_t rows_read() const { return rows_read_; }

  void save_record() {
    if (!record_) return;
    record_->add(estimator_, estimator_.heard());
    record_->save();
  }

  void commit() { files_.each(&RowWriter::commit); }

 private:
  /// How many rows may come before something is due, and whether the file marks them as bad.
  std::pair<Index, bool> next_stretch() const {
    const Stretches& bad = source_.info().bad;
    const auto coming = std::ranges::partition_point(
        bad, [&](Stretch s) { return s.first + s.count <= rows_read_; });
    if (coming != bad.end() && coming->first <= rows_read_)
      return {coming->first + coming->count - rows_read_, true};
    const std::uint64_t heard = estimator_.heard();
    std::uint64_t most = look_interval() - heard % look_interval();
    if (record_) most = std::min(most, record_->due() - heard);
    if (coming != bad.end()) most = std::min(most, coming->first - rows_read_);
    return {most, false};
  }

  void take(MatrixView rows, bool marked_bad) {
    const bool wanted = files_.codes || files_.cleaned;
    if (!marked_bad) {
      estimator_.partial_fit(rows, wanted ? &rows_ : nullptr);
    } else if (wanted) {
      estimator_.apply(rows, rows_);
    }
    if (files_.codes)
      files_.codes->write_exact({rows_.sources.data(), rows.rows(), rows_.sources.cols()});
    if (files_.cleaned)
      files_.cleaned->write_exact({rows_.cleaned.data(), rows.rows(), rows.cols()});
    rows_read_ += rows.rows();
    const std::uint64_t heard = estimator_.heard();
    if (record_ && heard == record_->due()) record_->add(estimator_, heard);
    if (heard % look_interval() != 0) return;
    if (std::string now = status(); now != status_) {
      note(fmt::format("sample {}: {}", heard, now));
      status_ = std::move(now);
    }
  }

  std::uint64_t look_interval() const { return windows_between_looks * window_; }

  std::string status() const {
    const std::string bad = bad_channels(estimator_);
    return name_of(estimator_.tracker().report().state) + (bad.empty() ? "" : "; channel " + bad);
  }

  LiveSource& source_;
  OnlineEstimator& estimator_;
  std::uint64_t window_;
  RowFiles files_;
  OnlineEstimator::Outputs rows_;
  std::optional<FilterRecord> record_;
  std::string status_;
  std::uint64_t rows_read_ = 0;
};

}  // namespace

LiveSource::LiveSource(const std::vector<std::string>& paths, const InputSettings& settings,
                       int dim, Element element, const Model* model) {
  if (dim == 0) {
    if (paths.size() == 1 && host::is_pipe(paths[0]))
      fail("give the number of channels in the pipe with `dim`, and their type with `dtype`");
    source_ = open_source(paths, settings, 0, model != nullptr ? model->whitening.get() : nullptr);
    if (!source_.signals) fail("the input holds images, and a live stream is rows of samples");
    return;
  }
  if (paths.size() != 1) fail("a pipe, or a file read with `dim`, must be the only input");
  if (settings.transpose || !settings.columns.empty())
    fail("`columns` and `transpose` do not apply with `dim`");
  if (dim > QCORTEX_LIVE_MAX_CHANNELS)
    fail("a live stream has 1 to {} channels, not {}", int{QCORTEX_LIVE_MAX_CHANNELS}, dim);
  auto pipe = std::make_unique<PipeSource>(paths[0], dim, element);
  if (!host::is_pipe(paths[0])) source_.files = paths;
  source_.pipe = pipe.get();
  source_.signals = std::move(pipe);
}

MatrixView LiveSource::peek() {
  if (!peeked_) {
    peeked_.emplace(source_.pipe != nullptr ? source_.pipe->arrived_exact(block_rows)
                                            : source_.signals->next_exact(block_rows));
  }
  return *peeked_;
}

MatrixView LiveSource::next() {
  const MatrixView rows = peek();
  peeked_.reset();
  return rows;
}

std::string bad_channels(const OnlineEstimator& estimator) {
  std::vector<std::string> bad;
  for (int i = 0; i < estimator.tracker().settings().channels; ++i) {
    const qcortex_channel_state state = estimator.tracker().channel(i);
    if (state == QCORTEX_GOOD) continue;
    const bool named = i < std::ssize(estimator.channel_names);
    bad.push_back(fmt::format("{}{} {}", i, named ? " (" + estimator.channel_names[i] + ")" : "",
                              name_of(state)));
  }
  return fmt::to_string(fmt::join(bad, ", "));
}

void track(LiveSource& source, OnlineEstimator& estimator, const TrackOutputs& outputs,
           ModelSaver* saver) {
  if (source.peek().rows() == 0) fail("{} holds no samples", source.info().name);
  Run run(source, estimator, outputs);
  bool whole = false;
  try {
    Progress progress("tracking", source.info().rows.value_or(0));
    while (!interrupted() && run.take_block()) {
      if (!source.is_pipe()) progress.show(run.rows_read());
      if (saver == nullptr || !saver->checkpoint_due()) continue;
      saver->checkpoint(estimator.model());
    }
    whole = !interrupted();
  } catch (const ReaderGone& gone) {
    note(gone.what());
  } catch (const Error& error) {
    // A file can be read again, but what a pipe taught would be lost.
    if (saver == nullptr) throw;
    try {
      if (source.is_pipe()) saver->checkpoint(estimator.model());
    } catch (const Error&) {  // a board that has gone; the first cause is the one to tell
    }
    if (!saver->has_checkpoint()) throw;
    fail("{}; {}", error.what(), saver->whereabouts());
  }
  if (saver != nullptr) {
    saver->finish(estimator.model(), interrupted() ? Ending::broken_off : Ending::goal);
    if (saver->has_two_files()) note(saver->whereabouts());
  }
  run.save_record();
  if (whole || source.is_pipe()) run.commit();
}

}  // namespace qcortex::host
