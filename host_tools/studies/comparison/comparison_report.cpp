#include "host_tools/studies/comparison/comparison_report.hpp"

#include <fmt/core.h>

#include "host_tools/numerics/analysis/similarity.hpp"
#include "host_tools/numerics/analysis/synthetic.hpp"
#include "host_tools/studies/comparison/field_report.hpp"
#include "host_tools/studies/comparison/formats.hpp"
#include "host_tools/studies/comparison/lockstep_report.hpp"

namespace qcortex::host {
namespace {

constexpr int fixed_colour = blue;
constexpr int float_colour = red;

std::string name_of(const Trial& trial) { return precision_name(trial.design); }

Table run_table(const Comparison& comparison) {
  Table table({{"precision", "Precision"},
               {"seed", "Seed"},
               {"patches", "Patches"},
               {"loss", "Held-out loss", 5},
               {"quality", "Quality", 3},
               {"largest_correlation", "Largest correlation", 4}});
  for (const Trial* trial : {&comparison.fixed, &comparison.floating.reference}) {
    for (const Run& run : trial->runs) {
      table.add_row({name_of(*trial), run.model.design.settings.seed, run.model.counters.patches,
                     run.loss, comparison.floating.scale(run.loss), run.correlation});
    }
  }
  return table;
}

Table saturation_table(const Trial& trial) {
  Table table({{"seed", "Seed"},
               {"inputs", "Inputs"},
               {"responses", "Responses"},
               {"drives", "Drives"},
               {"traces", "Traces"},
               {"weights", "Weights"}});
  for (const Run& run : trial.runs) {
    const Saturations& counts = run.model.counters.saturations;
    table.add_row({run.model.design.settings.seed, run.model.saturated_inputs, counts.responses,
                   counts.drives, counts.traces, counts.weights});
  }
  return table;
}

Plot learning_curves(const Comparison& comparison, ReportFolder& report) {
  Plot plot{.title = "Learning curves",
            .x = {"Patches (thousands)"},
            .y = {"Held-out loss, mean log(1 + a²)"},
            .y_guides = {{"random filters", comparison.floating.scale.chance}}};
  Table table({{"precision"}, {"seed"}, {"patches"}, {"loss"}});
  for (const Trial* trial : {&comparison.fixed, &comparison.floating.reference}) {
    const bool floating = trial->design.floating;
    for (const Run& run : trial->runs) {
      Series series{.label = name_of(*trial),
                    .colour = floating ? float_colour : fixed_colour,
                    .dashed = floating};
      for (const auto& [seen, loss] : run.curve) {
        series.x.push_back(static_cast<double>(seen) / 1000);
        series.y.push_back(loss);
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
      {{draw(learning_curves(comparison, report))}, {draw(matched_cosines(comparison, report))}});
  report.show("runs", run_table(comparison));
  report.show("saturations", saturation_table(comparison.fixed),
              "Saturations in each whole fixed-point run");
}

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
    table.add_row({name, comparison.floating.scale(trial.loss().mean), trial.correlation().mean,
                   trial.separation_loss, trial.amari,
                   design.floating ? Cell() : Cell(bytes_per_synapse(design.settings.formats)),
                   result});
  };
  const auto result = [](bool passed) { return passed ? "passed" : "failed"; };
  add("float", comparison.floating.reference, "reference");
  add(name_of(comparison.fixed), comparison.fixed, result(comparison.verdict.passed()));
  for (const auto& [change, trial] : comparison.variants)
    add(change, trial, result(trial.passed()));
  report.show("designs", table,
              "Every design that was run. The Amari index is from a known mixture of Laplace "
              "sources, and is 0 when each is recovered exactly.");
}

}  // namespace

ReportFolder comparison_report(const Comparison& comparison, const Study& study) {
  ReportFolder report("Fixed point against float");
  comparison.verdict.add_to(report);
  report.figures["causes"] = comparison.causes;
  report_trials(comparison, report);
  report_outcome(comparison, study, report);
  report_lockstep(comparison.lockstep, report);
  report_ranges(comparison, report);
  report_study(study, report);
  return report;
}

}  // namespace qcortex::host
