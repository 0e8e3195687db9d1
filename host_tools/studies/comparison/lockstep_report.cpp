#include "host_tools/studies/comparison/lockstep_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host_tools/studies/comparison/formats.hpp"
#include "host_tools/studies/report/text.hpp"

namespace qcortex::host {
namespace {

/// Blank where there is no error but that of double precision itself.
Cell decibels(double value) { return std::abs(value) < 250 ? Cell(value) : Cell(); }

Table stage_table(const Lockstep& lockstep) {
  Table table({{"stage", "Stage"},
               {"snr_db", "SNR (dB)", 1},
               {"largest_error", "Largest error"},
               {"own_snr_db", "Own SNR (dB)", 1},
               {"own_largest_error", "Own largest error"},
               {"windows", "Windows"},
               {"unexplained_windows", "Unexplained"},
               {"unbounded_windows", "Unbounded"}});
  for (std::size_t index = 0; index < lockstep_stages.size(); ++index) {
    const StageAgreement& stage = lockstep.stages[index];
    if (stage.windows == 0) continue;
    table.add_row({lockstep_stages[index], decibels(stage.accumulated.decibels()),
                   stage.accumulated.largest, decibels(stage.own.decibels()), stage.own.largest,
                   stage.windows, stage.unexplained, stage.unbounded});
  }
  return table;
}

Table window_table(const Lockstep& lockstep) {
  std::vector<Column> columns{{"window"}, {"signs_agree"}};
  for (const std::string_view stage : lockstep_stages) {
    columns.push_back({fmt::format("{}_snr_db", stage)});
    std::ranges::replace(columns.back().key, ' ', '_');
  }
  Table table(columns);
  for (const WindowAgreement& window : lockstep.windows) {
    std::vector<Cell> row{window.window, window.signs};
    for (const double value : window.decibels) row.push_back(decibels(value));
    table.add_row(row);
  }
  return table;
}

template <class Measure>
Series by_window(const Lockstep& lockstep, std::string_view label, Measure measure) {
  Series series{.label = std::string(label)};
  for (const WindowAgreement& window : lockstep.windows) {
    series.x.push_back(static_cast<double>(window.window));
    series.y.push_back(measure(window));
  }
  return series;
}

Plot sign_plot(const Lockstep& lockstep) {
  return {.title = "Gradient signs that agree with float",
          .x = {"Window"},
          .y = {.label = "Share of synapses (%)", .high = 100},
          .series = {by_window(lockstep, "", [](const auto& w) { return 100 * w.signs; })}};
}

Plot noise_plot(const Lockstep& lockstep) {
  Plot plot{.title = "Signal-to-noise ratio", .x = {"Window"}, .y = {"SNR (dB)"}};
  for (const std::size_t index : signal_stages) {
    plot.series.push_back(by_window(lockstep, lockstep_stages[index],
                                    [=](const auto& window) { return window.decibels[index]; }));
  }
  return plot;
}

Plot range_plot(std::string_view name, const Range& range, Format proposed) {
  // A long tail of tiny values would squeeze the part that matters.
  const int first = std::min(range.octave_at(0.001), -range.format.fraction) - 2;
  Series bars{.mark = Mark::bars};
  for (int entry = std::max(0, first - Range::lowest_octave); entry < std::ssize(range.octaves);
       ++entry) {
    if (range.octaves[entry] == 0) continue;
    bars.x.push_back(std::exp2(Range::lowest_octave + entry + 0.5));
    bars.y.push_back(1.0 * range.octaves[entry] / range.count);
  }
  return {.title = fmt::format("{} in {}", name, format_name(range.format)),
          .x = {"Magnitude", Scale::log2},
          .y = {.label = "Share of values", .scale = Scale::log10, .high = 1},
          .series = {bars},
          .x_guides = {{"representable", unit(range.format), reach(range.format), green},
                       {"proposed: " + format_name(proposed), unit(proposed), unit(proposed), red},
                       {"", reach(proposed), reach(proposed), red}}};
}

/// "the traces in 2 of 48 windows and the weights in 1 of 48 windows"
std::string stages_with(const Lockstep& lockstep, int StageAgreement::*count) {
  std::vector<std::string> parts;
  for (std::size_t index = 0; index < lockstep_stages.size(); ++index) {
    const StageAgreement& stage = lockstep.stages[index];
    if (stage.*count == 0) continue;
    parts.push_back(
        fmt::format("{} in {} of {} windows", lockstep_stages[index], stage.*count, stage.windows));
  }
  return in_words({parts.begin(), parts.end()}, " and ");
}

}  // namespace

std::vector<std::string_view> faulty_stages(const Lockstep& lockstep) {
  std::vector<std::string_view> names;
  for (std::size_t stage = 0; stage < lockstep_stages.size(); ++stage) {
    if (lockstep.stages[stage].faulty()) names.push_back(lockstep_stages[stage]);
  }
  return names;
}

Check check_lockstep(const Lockstep& lockstep, const Matrix& weights) {
  if (const auto faulty = faulty_stages(lockstep); !faulty.empty()) {
    return {"lockstep", Result::failed,
            fmt::format("Rounding and saturation do not explain the error in {}.",
                        in_words(faulty, " and "))};
  }
  if (lockstep.weights != weights) {
    return {"lockstep", Result::failed,
            "The preset's engine and the general one gave different bits."};
  }
  if (lockstep.windows.empty()) {
    return {"lockstep", Result::not_judged, "No window ended in an update."};
  }
  const std::string unexplained = stages_with(lockstep, &StageAgreement::unexplained);
  const std::string unbounded = stages_with(lockstep, &StageAgreement::unbounded);
  std::string finding;
  if (!unexplained.empty()) {
    finding += fmt::format("Rounding does not explain the error in {}: too few to show a fault. ",
                           unexplained);
  }
  if (!unbounded.empty()) finding += fmt::format("No bound holds for {}. ", unbounded);
  const bool shown = finding.empty();
  if (shown) {
    finding = fmt::format("Each stage is within its rounding in all {} windows. ",
                          lockstep.windows.size());
  }
  return {"lockstep", shown ? Result::passed : Result::not_judged,
          fmt::format("{}{:.2f}% of gradient signs agree.", finding, 100 * lockstep.signs())};
}

void report_lockstep(const Lockstep& lockstep, ReportFolder& report) {
  report.page.heading("Lockstep");
  report.page.paragraph(
      "Float repeats single windows from the state of the fixed-point learner, which isolates the "
      "error of the arithmetic. A stage's own error is what it adds when float starts from the "
      "integers of the stage before. A window is unexplained if that is more than rounding and "
      "saturation allow, and unbounded if they could explain any error. A blank ratio means no "
      "error.");
  report.show("lockstep", stage_table(lockstep));
  report.keep("windows", window_table(lockstep));
  report.figures["signs_agree"] = lockstep.signs();
  report.figures["lost_moves"] = lockstep.lost_moves;
  report.page.figures({{draw(sign_plot(lockstep))}, {draw(noise_plot(lockstep))}});
}

void report_ranges(const Comparison& comparison, ReportFolder& report) {
  Table table({{"signal", "Signal"},
               {"format", "Format"},
               {"unit", "Unit"},
               {"reach", "Holds up to"},
               {"peak", "Largest seen"},
               {"values", "Values"},
               {"saturated", "Saturated"},
               {"underflowed", "Underflowed"},
               {"proposed", "Proposed"}});
  Table histograms({{"signal"}, {"octave"}, {"count"}});
  std::vector<Figure> plots;
  for (std::size_t i = 0; i < quantities.size(); ++i) {
    const Range& range = comparison.lockstep.ranges[i];
    const Format proposed = comparison.proposal.*quantities[i].format;
    table.add_row({quantities[i].name, format_name(range.format), unit(range.format),
                   reach(range.format), range.peak, range.count, range.saturated, range.underflowed,
                   format_name(proposed)});
    for (int entry = 0; entry < std::ssize(range.octaves); ++entry) {
      if (range.octaves[entry] == 0) continue;
      histograms.add_row({quantities[i].name, Range::lowest_octave + entry, range.octaves[entry]});
    }
    plots.push_back({draw(range_plot(quantities[i].name, range, proposed))});
  }
  report.figures["proposed_options"] = format_options(comparison.proposal);

  report.page.heading("Where the bits go");
  report.page.paragraph(
      "What each signal was asked to hold in those windows, before rounding. A format is its bits, "
      "then how many of them are fraction. A value underflows if it is under half a unit.");
  report.show("signals", table);
  report.keep("histograms", histograms);
  report.page.figures(plots);
  report.page.paragraph(
      "The proposed formats span these values and resolve a typical one. To find the fewest bits "
      "that still learn, run qcortex sweep.");
  report.page.code(format_options(comparison.proposal));
}

}  // namespace qcortex::host
