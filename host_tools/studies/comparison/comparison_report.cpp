#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host_tools/numerics/analysis/similarity.hpp"
#include "host_tools/numerics/analysis/statistics.hpp"
#include "host_tools/studies/comparison/comparison.hpp"
#include "host_tools/studies/report/fields.hpp"

namespace qcortex::host {
namespace {

constexpr int fixed_colour = blue;
constexpr int float_colour = red;

std::string name_of(const Trial& trial) { return precision_name(trial.design); }

void report_trials(const Comparison& comparison, ReportFolder& report) {
  Table table({{"design", "Design"},
               {"quality", "Mean quality", 3},
               {"largest_correlation", "Largest correlation", 4},
               {"separation_loss_db", "Separation lost (dB)", 1},
               {"amari", "Amari index", 4},
               {"bytes_per_synapse", "Bytes per synapse", 2},
               {"result", "Result"}});
  const auto add = [&](const std::string& name, const Trial& trial, const char* result) {
    const Design& design = trial.design;
    table.add_row({name, comparison.floating.quality(trial.spread(&Run::loss).mean),
                   trial.spread(&Run::correlation).mean, trial.separation_loss, trial.amari,
                   design.floating ? Cell() : Cell(bytes_per_synapse(design.settings.formats)),
                   result});
  };
  const auto result = [](bool passed) { return passed ? "passed" : "failed"; };
  add("float", comparison.floating.reference, "reference");
  add(name_of(comparison.fixed), comparison.fixed, result(comparison.verdict.passed()));
  for (const auto& [change, trial] : comparison.variants) {
    add(change, trial, result(trial.passed()));
  }
  report.show("designs", table,
              "Every design that was run. The Amari index is from a known mixture of Laplace "
              "sources, and is 0 when each is recovered exactly.");
}

Plot learning_curves(const Comparison& comparison, ReportFolder& report) {
  Plot plot{.title = "Learning curves",
            .x = {"Patches (thousands)"},
            .y = {"Held-out loss, mean log(1 + a²)"},
            .y_guides = {{"random filters", comparison.floating.chance}}};
  Table table({{"precision"}, {"seed"}, {"patches"}, {"loss"}});
  for (const Trial* trial : {&comparison.fixed, &comparison.floating.reference}) {
    const bool floating = trial->design.floating;
    for (const Run& run : trial->runs) {
      Series series{.label = name_of(*trial),
                    .colour = floating ? float_colour : fixed_colour,
                    .dashed = floating};
      for (const auto& [seen, loss] : run.curve) {
        series.add(static_cast<double>(seen) / 1000, loss);
        table.add_row({series.label, run.model.design.settings.seed, seen, loss});
      }
      plot.series.push_back(series);
    }
  }
  report.keep("curves", table);
  return plot;
}

/// Fixed point is set against float of another seed, as float itself is.
Plot matched_cosines(const Comparison& comparison, ReportFolder& report) {
  Plot plot{.title = "Neurons matched up to order and sign",
            .x = {"Neuron, best match first"},
            .y = {.label = "Cosine with its partner", .low = 0, .high = 1}};
  Table table({{"pair"}, {"seed"}, {"median_cosine"}});
  const auto add = [&](const std::string& label, const Run& run, const Matrix& other, int colour) {
    const Matching matching = match_neurons(run.model.weights, other);
    Series series{.label = label,
                  .y = {matching.cosine.begin(), matching.cosine.end()},
                  .colour = colour,
                  .dashed = colour != fixed_colour};
    std::ranges::sort(series.y, std::greater());
    for (std::size_t n = 0; n < series.y.size(); ++n) series.x.push_back(static_cast<double>(n));
    plot.series.push_back(series);
    table.add_row({label, run.model.design.settings.seed, matching.median_cosine()});
  };
  const std::vector<Run>& floats = comparison.floating.reference.runs;
  for (std::size_t seed = 0; seed < floats.size(); ++seed) {
    const Matrix& other = floats[(seed + 1) % floats.size()].model.weights;
    add(name_of(comparison.fixed) + " and float", comparison.fixed.runs[seed], other, fixed_colour);
    if (floats.size() > 1) add("two seeds of float", floats[seed], other, float_colour);
  }
  const Matrix& first = floats[0].model.weights;
  add("float and random filters", floats[0], random_filters(first.rows(), first.cols()), grey);
  report.keep("matching", table);
  return plot;
}

void report_outcome(const Comparison& comparison, const Study& study, ReportFolder& report) {
  report.page.heading("Outcome");
  report.page.paragraph(
      "Learning is chaotic, so two runs end with different weights, even in float. Fixed point is "
      "therefore held to the spread between float's own seeds. Quality is held-out sparseness, "
      "where random filters are 0 and float's mean is 1.");
  report_fields({name_of(comparison.fixed), comparison.fixed.runs[0].model.weights},
                {"float", comparison.floating.reference.runs[0].model.weights},
                study.data.whitening.get(), report);
  report.page.figures(
      {{learning_curves(comparison, report)}, {matched_cosines(comparison, report)}});

  Table runs({{"precision", "Precision"},
              {"seed", "Seed"},
              {"patches", "Patches"},
              {"loss", "Held-out loss", 5},
              {"quality", "Quality", 3},
              {"largest_correlation", "Largest correlation", 4}});
  Table saturations({{"seed", "Seed"},
                     {"inputs", "Inputs"},
                     {"responses", "Responses"},
                     {"drives", "Drives"},
                     {"traces", "Traces"},
                     {"weights", "Weights"}});
  for (const Trial* trial : {&comparison.fixed, &comparison.floating.reference}) {
    for (const auto& [model, loss, correlation, curve] : trial->runs) {
      const std::uint32_t seed = model.design.settings.seed;
      runs.add_row({name_of(*trial), seed, model.counters.patches, loss,
                    comparison.floating.quality(loss), correlation});
      if (model.design.floating) continue;
      const Saturations& counts = model.counters.saturations;
      saturations.add_row({seed, model.saturated_inputs, counts.responses, counts.drives,
                           counts.traces, counts.weights});
    }
  }
  report.show("runs", runs);
  report.show("saturations", saturations, "Saturations in each whole fixed-point run");
}

/// Blank where there is no error but that of double precision itself.
Cell decibels(const Discrepancy& error) {
  return std::abs(error.decibels()) < 250 ? Cell(error.decibels()) : Cell();
}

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
    table.add_row({lockstep_stages[index], decibels(stage.accumulated), stage.accumulated.largest,
                   decibels(stage.own), stage.own.largest, stage.windows, stage.unexplained,
                   stage.unbounded});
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
    for (const Discrepancy& error : window.accumulated) row.push_back(decibels(error));
    table.add_row(row);
  }
  return table;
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
  report.figures["lost_moves"] = lockstep.lost_share();

  const auto by_window = [&](std::string_view label, const auto& measure) {
    return Series{std::string(label), values_of(lockstep.windows, &WindowAgreement::window),
                  values_of(lockstep.windows, measure)};
  };
  const Plot signs{
      "Gradient signs that agree with float",
      {"Window"},
      {.label = "Share of synapses (%)", .high = 100},
      {by_window("", [](const WindowAgreement& window) { return 100 * window.signs; })}};
  Plot noise{"Signal-to-noise ratio", {"Window"}, {"SNR (dB)"}};
  for (const std::size_t index : signal_stages) {
    noise.series.push_back(by_window(lockstep_stages[index], [=](const WindowAgreement& window) {
      return window.accumulated[index].decibels();
    }));
  }
  report.page.figures({{signs}, {noise}});
}

Plot range_plot(std::string_view name, const Range& range, Format proposed) {
  // A long tail of tiny values would squeeze the part that matters.
  const int first = std::min(range.octave_at(0.001), -range.format.fraction) - 2;
  Series bars{.mark = Mark::bars};
  for (int entry = std::max(0, first - Range::lowest_octave); entry < std::ssize(range.octaves);
       ++entry) {
    if (range.octaves[entry] == 0) continue;
    bars.add(std::exp2(Range::lowest_octave + entry + 0.5),
             1.0 * range.octaves[entry] / range.count);
  }
  return {.title = fmt::format("{} in {}", name, format_name(range.format)),
          .x = {"Magnitude", Scale::log2},
          .y = {.label = "Share of values", .scale = Scale::log10, .high = 1},
          .series = {bars},
          .x_guides = {{"representable", unit(range.format), reach(range.format), green},
                       {"proposed: " + format_name(proposed), unit(proposed), unit(proposed), red},
                       {"", reach(proposed), reach(proposed), red}}};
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
    plots.push_back({range_plot(quantities[i].name, range, proposed)});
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

}  // namespace

void report_comparison(const Comparison& comparison, const Study& study, ReportFolder& report) {
  comparison.verdict.add_to(report);
  report.figures["causes"] = comparison.causes;
  report_trials(comparison, report);
  report_outcome(comparison, study, report);
  report_lockstep(comparison.lockstep, report);
  report_ranges(comparison, report);
  report_study(study, report);
}

}  // namespace qcortex::host
