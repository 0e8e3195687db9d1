#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host_tools/numerics/analysis/similarity.hpp"
#include "host_tools/numerics/analysis/statistics.hpp"
#include "host_tools/studies/comparison/comparison.hpp"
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

Check check_crosstalk(const std::vector<double>& excesses) {
  if (excesses.empty()) return {"Separation", Result::not_judged, "float never locked"};
  const double excess = median(excesses);
  return {"Separation", result_of(excess <= 0),
          fmt::format("while float is locked, q16's median crosstalk is {:.1f} dB {} its limit",
                      std::abs(excess), excess <= 0 ? "under" : "over")};
}

void report_course(const Table& course, ReportFolder& report) {
  const auto line = [&](const char* label, const char* key, bool dashed) {
    return Series{
        .label = label, .x = course.numbers("samples"), .y = course.numbers(key), .dashed = dashed};
  };
  const Plot leaks{"Crosstalk against float",
                   {"Samples"},
                   {"dB"},
                   {line("q16", "crosstalk_db", false),
                    line("float, started later", "peer_crosstalk_db", true)}};
  const Plot memories{"Memory",
                      {"Samples"},
                      {"Samples"},
                      {line("q16", "memory", false), line("float", "float_memory", true)}};
  report.page.figures({{leaks}, {memories}});
  report.keep("over_time", course);
  report.page.folded_table(course, "Over time");
}

}  // namespace

Verdict compare_live(LiveSource& source, const OnlineSettings& settings, ReportFolder& report) {
  const int channels = source.info().columns;
  OnlineEstimator fixed(channels, {settings.memory, false, settings.kernel});
  OnlineEstimator floating(channels, {settings.memory, true});
  OnlineEstimator peer(channels, {settings.memory, true});
  Table course({{"samples", "Samples"},
                {"crosstalk_db", "Crosstalk of q16 (dB)", 1},
                {"peer_crosstalk_db", "Of float, started later", 1},
                {"state", "State of q16"},
                {"float_state", "Of float"},
                {"memory", "Memory of q16"},
                {"float_memory", "Of float"}});
  std::vector<double> excesses;  // of crosstalk over its limit, in dB
  const auto look = [&](Index samples) {
    const Unmixing reference = floating.unmixing();
    const double own = crosstalk(fixed, reference);
    const double peers = crosstalk(peer, reference);
    const qcortex_live_report of_fixed = fixed.tracker().report();
    const qcortex_live_report of_float = floating.tracker().report();
    if (of_float.state == QCORTEX_LOCKED) {
      // Filters that rest on n samples have a crosstalk of about 1 / n from each other source.
      const double unavoidable = static_cast<double>(reference.filters.rows()) / of_float.memory;
      excesses.push_back(decibels(own / (2 * peers + half_a_decibel * unavoidable)));
    }
    course.add_row({samples, decibels(own), decibels(peers), name_of(of_fixed.state),
                    name_of(of_float.state), of_fixed.memory, of_float.memory});
  };

  Progress progress("comparing", source.info().rows.value_or(0));
  for (Index heard = 0, next_look = 1024; source.peek().rows() > 0; progress.show(heard)) {
    const MatrixView rows = source.next();
    for (Index first = 0, count = 0; first < rows.rows(); first += count) {
      count = std::min(next_look - heard, rows.rows() - first);
      const Index missed = std::clamp<Index>(rows_missed - heard, 0, count);
      const double* start = rows.row(first).data();
      fixed.partial_fit({start, count, channels});
      floating.partial_fit({start, count, channels});
      peer.partial_fit({start + missed * channels, count - missed, channels});
      heard += count;
      if (heard < next_look) continue;
      look(heard);
      next_look += std::max<Index>(1024, heard / 50);
    }
  }

  Verdict verdict{{check_crosstalk(excesses)}};
  verdict.headline = excesses.empty()   ? "The stream ended before the filters locked."
                     : verdict.passed() ? "q16 follows this stream as float does."
                                        : "q16 strays from float on this stream.";
  verdict.explanation =
      "Crosstalk is the power of float's other sources in a typical source. It may be twice that "
      "of a second float run, plus what would cost 0.5 dB if the sources were independent.";
  verdict.add_to(report);
  report_course(course, report);
  report.inputs = source.files();
  return verdict;
}

}  // namespace qcortex::host
