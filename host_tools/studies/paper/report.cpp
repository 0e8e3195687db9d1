#include "host_tools/studies/paper/report.hpp"

#include <fmt/format.h>

#include "host_tools/io/files/output_check.hpp"
#include "host_tools/io/readers/image_source.hpp"
#include "host_tools/model/batch.hpp"
#include "host_tools/numerics/pca/whitening.hpp"

namespace qcortex::host::paper {
namespace {

std::string model_name(Objective objective, bool floating) {
  return fmt::format("{}{}.npz", definition(objective).name, floating ? "-float" : "");
}

std::vector<const Learned*> all_runs(const Replication& study) {
  const auto& [q16, floating] = study.arithmetics;
  std::vector<const Learned*> all;
  for (const Objective objective : objectives) {
    for (const auto stage : {&Runs::protocol, &Runs::converged, &Runs::streamed}) {
      all.insert(all.end(), {&(q16.of(objective).*stage), &(floating.of(objective).*stage)});
    }
  }
  all.insert(all.end(), {&q16.weak, &floating.weak, &study.printed_squares});
  return all;
}

Table run_table(const Replication& study) {
  Table table({{"objective", "Objective"},
               {"run", "Run"},
               {"arithmetic", "Arithmetic"},
               {"updates", "Updates"},
               {"gabor_share", "Gabor share", 2},
               {"median_r_squared", "Median R²", 2},
               {"radius_pixels", "Radius (px)", 1},
               {"sd", "SD", 2},
               {"largest_correlation", "Largest correlation", 2},
               {"cauchy_loss", "Mean log(1 + a²)", 4},
               {"overfit", "Overfit", 2},
               {"saturations", "Saturations"}});
  const auto add = [&](const Learned& learned, Cell objective, Cell arithmetic) {
    const Counters& counters = learned.model.counters;
    table.add_row({std::move(objective), learned.run, std::move(arithmetic), counters.updates,
                   gabor_share(learned.fields.fits), learned.r_squared, learned.radius, learned.sd,
                   learned.correlation, learned.loss, learned.overfit,
                   total(counters.saturations)});
  };
  add(study.start, {}, {});
  for (const Learned* run : all_runs(study)) add(*run, run->objective(), run->arithmetic());
  return table;
}

bool has_the_papers_sizes(const Replication& study) {
  const Whitening& pca = *study.whitening;
  return study.protocol.patches == paper_batch && study.protocol.iterations == paper_iterations &&
         pca.side == 30 && pca.window == 15 && pca.dropped == 1 && pca.kept() == 99 && !pca.log;
}

/// Where the study differs from the paper, or has to read it one way, and why.
Table departure_table(const Replication& study) {
  std::string lambdas;
  for (const Runs& runs : study.arithmetics[0].runs) {
    lambdas += fmt::format("{}{} {:.3g}", lambdas.empty() ? "" : ", ", runs.converged.objective(),
                           real(runs.converged.model.design.settings.lambda));
  }
  Table table({{"paper", "The paper"}, {"here", "Here"}, {"reason", "Why"}});
  table.add_row({"Patches come from the authors' video", "They come from the images named above",
                 "The video is not available"});
  if (!has_the_papers_sizes(study)) {
    table.add_row(
        {"40,000 patches of 30 × 30, a window of 15 pixels, components 2 to 100, and 50 "
         "iterations",
         "The sizes at the top of this report", "The options or the input ask for them"});
  }
  table.add_row({"Patches are “convolved” with a Gaussian", "They are multiplied by it",
                 "A blur that wide would erase the patch"});
  table.add_row(
      {"No lambda is given", lambdas,
       "A stiff penalty makes the steps collapse, and a weak one lets neurons duplicate"});
  table.add_row(
      {"After a change of sign a synapse moves on; in the rule that it cites, it goes back",
       "The synapse rests for one iteration", "Resting converges sooner than either"});
  table.add_row({"Steps have no limits", "They stay under 0.5, and in q16 at 2⁻¹⁴ or more",
                 "They must fit 16 bits, and a step of zero could never grow"});
  table.add_row({"Responses have no limits", "In q16 they saturate at ±32",
                 "Their cubes must fit 16 bits. The table of runs counts how often it happens"});
  table.add_row({"Correlations and standard deviations come from the responses",
                 "They come from the weights", "On white input the two agree, and this is local"});
  table.add_row(
      {"squares sums squared covariances of the squares",
       "It sums their squared correlation coefficients, with lateral weights from the iteration "
       "before",
       fmt::format("The printed form is met by shrinking the weights: here the standard deviation "
                   "fell to {:.2f}, and {:.0f}% of the fields fit a Gabor",
                   study.printed_squares.sd,
                   100 * gabor_share(study.printed_squares.fields.fits))});
  table.add_row({"Figures show the state after 50 iterations",
                 fmt::format("Figures 2 to 4 and the claims use the state after {}",
                             study.protocol.converged_iterations(probe_objective)),
                 "The fields are still moving at the earlier point, as figure 5 shows"});
  table.add_row({"Claims are made in words", "Each has a measure and a threshold",
                 "A verdict needs one. The thresholds are this program's, not the authors'"});
  return table;
}

void introduce(ReportFolder& report, const Replication& study,
               const std::vector<std::string>& inputs) {
  const std::string source =
      inputs.empty() ? "the built-in photographs" : fmt::to_string(fmt::join(inputs, ", "));
  const Whitening& pca = *study.whitening;
  report.page.paragraph(fmt::format(
      "Körding, Kayser and König (Reviews in the Neurosciences 14:53–62, 2003) compared six "
      "measures of sparseness. This report repeats their study on {0}, in 16-bit fixed point (q16) "
      "and in double precision (float). {1} neurons learn from {2} patches of {3} × {3} pixels, "
      "under a window of {4} pixels and whitened to components {5} to {6}, by full-batch RPROP for "
      "{7} iterations ({8} for squares), from seed {9}.",
      source, pca.kept(), study.protocol.patches, pca.side, pca.window, pca.dropped + 1,
      pca.dropped + pca.kept(), study.protocol.iterations,
      study.protocol.converged_iterations(Objective::squares), study.protocol.seed));
  report.figures["inputs"] = inputs;
  report.figures["patches"] = study.protocol.patches;
  for (const Runs& runs : study.arithmetics[0].runs) {
    report.figures["settings"][runs.converged.objective()] = describe(runs.converged.model.design);
  }
}

void show_claims(ReportFolder& report, const std::vector<Claim>& claims) {
  report.page.verdict(
      Tone::neutral, tally(claims),
      "The paper's video is not available, so a claim that fails here may well hold there.");
  report.page.heading("The paper's claims");
  report.show("claims", claim_table(claims),
              fmt::format("A claim holds if both figures meet its criterion; one near its "
                          "threshold can go either way with another seed. Coefficients beyond "
                          "±{} are large. A field fits a Gabor from R² = {}. Its radius is the RMS "
                          "distance of its energy from its centre, as a median over neurons.",
                          small_coefficients.reach, good_gabor_fit));
}

void show_neurons(ReportFolder& report, const Replication& study) {
  for (const Learned* run : all_runs(study)) {
    report.attach(
        fmt::format("neurons/{}-{}-{}.csv", run->objective(), run->run, run->arithmetic()),
        run->fields.table.csv());
  }
  report.page.paragraph(
      "The neurons of each OBJECTIVE.npz, which holds the converged q16 model, in the order of "
      "their tiles. Sparseness is measured on held-out patches. A blank bandwidth reaches down to "
      "zero frequency. The folder neurons/ has the same table for every run.");
  for (const Runs& runs : study.arithmetics[0].runs) {
    report.keep(runs.converged.objective(), runs.converged.fields.table);
    report.page.folded_table(runs.converged.fields.table, runs.converged.objective());
  }
}

}  // namespace

void prepare_folder(const ReportFolder& report) {
  make_output_folder(report.path("neurons"));
  for (const Objective objective : objectives) {
    for (const bool floating : {false, true}) {
      check_output(report.path(model_name(objective, floating)), OutputKind::model, report.inputs);
    }
  }
}

void report_replication(const Replication& study, const std::vector<Claim>& claims,
                        const std::vector<std::string>& inputs, ReportFolder& report) {
  for (const Findings& findings : study.arithmetics) {
    for (const Runs& runs : findings.runs) {
      save_model(runs.converged.model,
                 report.path(model_name(runs.objective(), findings.floating)));
    }
  }
  introduce(report, study, inputs);
  show_claims(report, claims);
  show_figures(study, report);
  show_neurons(report, study);
  report.page.heading("Every run");
  report.show("runs", run_table(study),
              "SD is the responses' standard deviation. The loss is held out and at unit variance; "
              "lower is sparser. Overfit is kurtosis on the batch over that on held-out patches.");
  report.page.heading("Departures from the paper");
  report.show("departures", departure_table(study));
  if (inputs.empty()) {
    report.page.heading("The photographs");
    report.page.code(built_in_credits());
  }
}

}  // namespace qcortex::host::paper
