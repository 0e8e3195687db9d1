#include <fmt/core.h>

#include "host_tools/numerics/analysis/similarity.hpp"
#include "host_tools/numerics/analysis/sparseness.hpp"
#include "host_tools/numerics/linalg/product.hpp"
#include "host_tools/numerics/pca/whitening.hpp"
#include "host_tools/studies/comparison/comparison.hpp"
#include "host_tools/studies/report/fields.hpp"
#include "host_tools/studies/report/text.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

/// The weights that give the responses of `subject` from the white inputs of `reference`.
Matrix in_space_of(const SavedModel& subject, const SavedModel& reference) {
  const Model& model = subject.model;
  const Whitening* own = model.whitening.get();
  const Whitening* other = reference.model.whitening.get();
  const bool both = own != nullptr && other != nullptr;
  const auto inputs = both ? own->raw() : model.weights.cols();
  const auto other_inputs = both ? other->raw() : reference.model.weights.cols();
  if (inputs != other_inputs) {
    fail("{} has {} inputs and {} has {}, so they cannot be compared", subject.path, inputs,
         reference.path, other_inputs);
  }
  if (!both || (own->kept() == other->kept() && own->whitening == other->whitening)) {
    return model.weights;
  }
  return product(model.filters(), other->dewhitening);
}

/// Correlation is measured where each model's own inputs are white.
Trial trial_of(const Model& model, const Matrix& weights, const std::optional<Dataset>& data) {
  const double loss = data ? cauchy_loss(weights, view(data->held_out)) : NAN;
  return {model.design, {{model, loss, largest_correlation(model.weights)}}};
}

/// Runs that learned from the same data share many fields, though never all.
Check check_fields(const Matrix& fewer, const Matrix& more, bool judged) {
  const double found = match_neurons(fewer, more).median_cosine();
  const double chance =
      match_neurons(random_filters(fewer.rows(), fewer.cols()), more).median_cosine();
  const std::string finding =
      fmt::format("The median cosine of matched neurons is {:.3f}, where random filters get {:.3f}",
                  found, chance);
  if (!judged) return {"fields", Result::not_judged, finding + "."};
  const double least = chance + (1 - chance) / 4;
  return {"fields", result_of(found >= least - 1e-9),
          fmt::format("{}, and must reach {:.3f}.", finding, least)};
}

Table model_table(const std::vector<std::pair<std::string, const Run*>>& models) {
  Table table({{"model", "Model"},
               {"precision", "Precision"},
               {"neurons", "Neurons"},
               {"patches", "Patches"},
               {"loss", "Held-out loss", 5},
               {"largest_correlation", "Largest correlation", 4},
               {"saturations", "Saturations"}});
  for (const auto& [path, run] : models) {
    const Model& model = run->model;
    table.add_row({path, precision_name(model.design), model.weights.rows(), model.counters.patches,
                   run->loss, run->correlation,
                   model.saturated_inputs + total(model.counters.saturations)});
  }
  return table;
}

Table differing_settings(const Design& subject, const Design& reference) {
  const nlohmann::ordered_json first = describe(subject).flatten();
  const nlohmann::ordered_json second = describe(reference).flatten();
  Table table({{"setting", "Setting"}, {"model", "Model"}, {"reference", "Reference"}});
  for (const auto& [name, value] : first.items()) {
    if (!second.contains(name) || second[name] == value) continue;
    table.add_row({name.substr(1), setting_text(value), setting_text(second[name])});
  }
  return table;
}

}  // namespace

Verdict compare_models(const SavedModel& subject, const SavedModel& reference,
                       const std::optional<Dataset>& data, double tolerance, ReportFolder& report) {
  NamedWeights fewer{subject.path, in_space_of(subject, reference)};
  NamedWeights more{reference.path, reference.model.weights};
  if (data && data->held_out.cols() != more.weights.cols()) {
    fail("the data have {} inputs, and {} has {}", data->held_out.cols(), reference.path,
         more.weights.cols());
  }
  Trial judged = trial_of(subject.model, fewer.weights, data);
  const Trial standard = trial_of(reference.model, more.weights, data);
  const double chance = data ? chance_loss(view(data->held_out)) : NAN;
  Standard{standard, chance}.judge(judged, {.quality = tolerance});
  const bool identical =
      fewer.weights.rows() == more.weights.rows() && fewer.weights == more.weights;
  if (fewer.weights.rows() > more.weights.rows()) std::swap(fewer, more);

  Verdict verdict{judged.checks};
  verdict.checks.push_back(check_fields(fewer.weights, more.weights, !data));
  const char* relation = !verdict.passed() ? "is out of tolerance against"
                         : identical       ? "has the very weights of"
                         : data            ? "is as sparse as"
                                           : "has fields like those of";
  verdict.headline = fmt::format("{} {} {}.", subject.path, relation, reference.path);

  verdict.add_to(report);
  report.figures["identical"] = identical;
  report.show("models",
              model_table({{subject.path, &judged.runs[0]}, {reference.path, &standard.runs[0]}}));
  report.page.heading("Fields");
  report_fields(fewer, more, reference.model.whitening.get(), report);
  report.page.heading("Settings that differ");
  report.show("differences", differing_settings(subject.model.design, reference.model.design));
  if (data) report_data(*data, report);
  return verdict;
}

}  // namespace qcortex::host
