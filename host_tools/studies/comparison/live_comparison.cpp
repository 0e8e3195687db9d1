#include "host_tools/studies/comparison/live_comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host_tools/numerics/analysis/median.hpp"
#include "host_tools/numerics/analysis/similarity.hpp"
#include "host_tools/support/feedback.hpp"

namespace qcortex::host {
namespace {

using Eigen::Index;

/// The second float run misses this many rows, so its windows and its dither are others.
constexpr Index rows_missed = 11;
/// Interference that grows by this share loses 0.5 dB.
constexpr double half_a_decibel = 0.122;

double decibels(double power) { return 10 * std::log10(std::max(power, 1e-12)); }

/// The power of the reference's other sources in a typical source of `subject`, over its own.
double crosstalk(const OnlineEstimator& subject, const Unmixing& reference) {
  const Matrix mixing = subject.unmixing().filters * reference.patterns.transpose();
  if (mixing.rowwise().norm().minCoeff() == 0) return 1;
  const double cosine =
      match_neurons(Matrix::Identity(mixing.rows(), mixing.cols()), mixing).median_cosine();
  return 1 / std::max(cosine * cosine, 1e-6) - 1;
}

class Race {
 public:
  Race(int channels, const OnlineSettings& settings)
      : fixed_(channels, {settings.memory, false, settings.kernel}),
        floating_(channels, {settings.memory, true}),
        peer_(channels, {settings.memory, true}) {}

  void hear(MatrixView rows) {
    for (Index first = 0; first < rows.rows();) {
      const Index count = std::min(next_look_ - rows_read_, rows.rows() - first);
      const Index missed = std::clamp<Index>(rows_missed - rows_read_, 0, count);
      const double* start = rows.row(first).data();
      fixed_.partial_fit({start, count, rows.cols()});
      floating_.partial_fit({start, count, rows.cols()});
      peer_.partial_fit({start + missed * rows.cols(), count - missed, rows.cols()});
      first += count;
      rows_read_ += count;
      if (rows_read_ == next_look_) look();
    }
  }

  Index rows_read() const { return rows_read_; }

  Verdict conclude(ReportFolder& report) const {
    Verdict verdict{{judge()}};
    verdict.headline = excesses_.empty()  ? "The stream ended before the filters locked."
                       : verdict.passed() ? "q16 follows this stream as float does."
                                          : "q16 strays from float on this stream.";
    verdict.explanation =
        "Crosstalk is the power of float's other sources in a typical source. It may be twice that "
        "of a second float run, plus what would cost 0.5 dB if the sources were independent.";
    verdict.add_to(report);
    const Axis samples{"Samples"};
    report.page.figures(
        {{draw({"Crosstalk against float",
                samples,
                {"dB"},
                {{"q16", samples_, fixed_crosstalk_},
                 {.label = "float, started later",
                  .x = samples_,
                  .y = peer_crosstalk_,
                  .dashed = true}}})},
         {draw({"Memory",
                samples,
                {"Samples"},
                {{"q16", samples_, fixed_memory_},
                 {.label = "float", .x = samples_, .y = float_memory_, .dashed = true}}})}});
    report.keep("over_time", table_);
    report.page.folded_table(table_, "Over time");
    return verdict;
  }

 private:
  void look() {
    const Unmixing reference = floating_.unmixing();
    const double own = crosstalk(fixed_, reference);
    const double peer = crosstalk(peer_, reference);
    const qcortex_live_report fixed = fixed_.tracker().report();
    const qcortex_live_report floating = floating_.tracker().report();
    if (floating.state == QCORTEX_LOCKED) {
      // Filters that rest on n samples have a crosstalk of about 1 / n from each other source.
      const double unavoidable = static_cast<double>(reference.filters.rows()) / floating.memory;
      excesses_.push_back(decibels(own / (2 * peer + half_a_decibel * unavoidable)));
    }
    samples_.push_back(static_cast<double>(rows_read_));
    fixed_crosstalk_.push_back(decibels(own));
    peer_crosstalk_.push_back(decibels(peer));
    fixed_memory_.push_back(fixed.memory);
    float_memory_.push_back(floating.memory);
    table_.add_row({rows_read_, decibels(own), decibels(peer), name_of(fixed.state),
                    name_of(floating.state), fixed.memory, floating.memory});
    next_look_ += std::max<Index>(1024, rows_read_ / 50);
  }

  Check judge() const {
    if (excesses_.empty()) return {"Separation", Result::not_judged, "float never locked"};
    const double excess = median(excesses_);
    return {"Separation", result_of(excess <= 0),
            fmt::format("while float is locked, q16's median crosstalk is {:.1f} dB {} its limit",
                        std::abs(excess), excess <= 0 ? "under" : "over")};
  }

  OnlineEstimator fixed_, floating_, peer_;
  Index rows_read_ = 0;
  Index next_look_ = 1024;
  std::vector<double> samples_, fixed_crosstalk_, peer_crosstalk_, fixed_memory_, float_memory_,
      excesses_;
  Table table_{{{"samples", "Samples"},
                {"crosstalk_db", "Crosstalk of q16 (dB)", 1},
                {"peer_crosstalk_db", "Of float, started later", 1},
                {"state", "State of q16"},
                {"float_state", "Of float"},
                {"memory", "Memory of q16"},
                {"float_memory", "Of float"}}};
};

}  // namespace

Verdict compare_live(LiveSource& source, const OnlineSettings& settings, ReportFolder& report) {
  Race race(source.info().columns, settings);
  Progress progress("comparing", source.info().rows.value_or(0));
  while (source.peek().rows() > 0) {
    race.hear(source.next());
    progress.show(race.rows_read());
  }
  report.inputs = source.files();
  return race.conclude(report);
}

}  // namespace qcortex::host
