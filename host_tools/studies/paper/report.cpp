#include "host_tools/studies/paper/report.hpp"

#include <fmt/format.h>

#include "host_tools/io/files/output_check.hpp"
#include "host_tools/io/files/output_file.hpp"
#include "host_tools/io/readers/image_source.hpp"
#include "host_tools/studies/paper/departures.hpp"
#include "host_tools/studies/paper/figures.hpp"
#include "host_tools/studies/report/neuron_table.hpp"
#include "host_tools/studies/report/report_folder.hpp"

namespace qcortex::host::paper {
namespace {

std::string model_path(const std::string& folder, Objective objective, bool floating) {
  return fmt::format("{}/{}{}.npz", folder, definition(objective).name, floating ? "-float" : "");
}

struct NamedRun {
  const char* stage;
  const char* arithmetic;
  const Learned* learned;

  const char* objective() const {
    return definition(learned->model.design.settings.objective).name;
  }
};

std::vector<NamedRun> all_runs(const Replication& study) {
  std::vector<NamedRun> all;
  for (const Objective objective : objectives) {
    for (const auto& [name, stage] : {std::pair{"protocol", &Runs::protocol},
                                      {"converged", &Runs::converged},
                                      {"streamed", &Runs::streamed}}) {
      for (const Findings& findings : study.arithmetics) {
        all.push_back({name, findings.name, &(findings.of(objective).*stage)});
      }
    }
  }
  for (const Findings& findings : study.arithmetics) {
    all.push_back({"weak", findings.name, &findings.weak});
  }
  all.push_back({"printed", "float", &study.printed_squares});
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
  const auto add = [&](Cell objective, const char* run, Cell arithmetic, const Counters& counters,
                       const Fields& fields) {
    table.add_row({std::move(objective), run, std::move(arithmetic), counters.updates,
                   gabor_share(fields.fits), fields.r_squared, fields.radius, fields.sd,
                   fields.correlation, fields.sparseness.loss.mean(), fields.overfit,
                   total(counters.saturations)});
  };
  add({}, "start", {}, {}, study.start);
  for (const NamedRun& run : all_runs(study)) {
    add(run.objective(), run.stage, run.arithmetic, run.learned->model.counters,
        run.learned->fields);
  }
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
      source, pca.kept(), study.patches, pca.side, pca.window, pca.dropped + 1,
      pca.dropped + pca.kept(), study.protocol.iterations,
      study.protocol.converged_iterations(Objective::squares), study.protocol.seed));
  report.figures["inputs"] = inputs;
  report.figures["patches"] = study.patches;
  for (const Objective objective : objectives) {
    report.figures["settings"][definition(objective).name] =
        describe(study.arithmetics[0].of(objective).converged.model.design);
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

void show_figures(Page& page, const Replication& study, const std::string& folder) {
  for (const PaperFigure& figure : draw_figures(study)) {
    const std::string name = figure.name + ".svg";
    write_file(fmt::format("{}/{}", folder, name), figure.picture.markup);
    page.heading(figure.heading);
    page.figures({{figure.picture, fmt::format("{} ({})", figure.caption, name)}});
  }
}

void show_neurons(ReportFolder& report, const Replication& study, const std::string& folder) {
  make_output_folder(folder + "/neurons");
  for (const NamedRun& run : all_runs(study)) {
    const Fields& fields = run.learned->fields;
    const std::string path =
        fmt::format("{}/neurons/{}-{}-{}.csv", folder, run.objective(), run.stage, run.arithmetic);
    check_output(path, report.inputs);
    write_file(path, neuron_table(fields.sparseness, fields.fits).csv());
  }
  report.page.paragraph(
      "The neurons of each OBJECTIVE.npz, which holds the converged q16 model, in the order of "
      "their tiles. Sparseness is measured on held-out patches. A blank bandwidth reaches down to "
      "zero frequency. The folder neurons/ has the same table for every run.");
  for (const Objective objective : objectives) {
    const Fields& fields = study.arithmetics[0].of(objective).converged.fields;
    const Table table = neuron_table(fields.sparseness, fields.fits);
    report.keep(definition(objective).name, table);
    report.page.folded_table(table, definition(objective).name);
  }
}

}  // namespace

void prepare_folder(const std::string& folder, const std::vector<std::string>& files) {
  prepare_report_folder(folder);
  for (const Objective objective : objectives) {
    for (const bool floating : {false, true}) {
      check_output(model_path(folder, objective, floating), OutputKind::model, files);
    }
  }
}

std::string write_report(const Replication& study, const std::vector<Claim>& claims,
                         const std::vector<std::string>& inputs,
                         const std::vector<std::string>& files, const std::string& folder) {
  for (const Findings& findings : study.arithmetics) {
    for (const Objective objective : objectives) {
      save_model(findings.of(objective).converged.model,
                 model_path(folder, objective, findings.floating));
    }
  }
  ReportFolder report("On the choice of a sparse prior, in fixed point and float");
  report.inputs = files;
  introduce(report, study, inputs);
  show_claims(report, claims);
  show_figures(report.page, study, folder);
  show_neurons(report, study, folder);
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
  return report.write(folder);
}

}  // namespace qcortex::host::paper
