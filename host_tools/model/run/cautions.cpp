#include "host_tools/model/run/cautions.hpp"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <numbers>

#include "host_tools/numerics/analysis/similarity.hpp"
#include "host_tools/numerics/linalg/product.hpp"

namespace qcortex::host {
namespace {

/// Whether <|a|> / sqrt(<a^2>) is the Gaussian's for every neuron, within what sampling and
/// fitting `distinct` patches can explain.
bool looks_gaussian(const Matrix& weights, RowsView sample, std::uint64_t distinct) {
  constexpr double spread = 0.21;  // of that ratio, over the square root of the samples
  const Rows responses = product(Rows(weights.cast<float>()), sample.transpose());
  const auto count = static_cast<double>(sample.rows());
  const double overfitting = std::sqrt(static_cast<double>(weights.cols()) / distinct);
  const double tolerance = spread * (4 / std::sqrt(count) + 2 * overfitting);
  for (const auto& neuron : responses.rowwise()) {
    const double ratio = neuron.lpNorm<1>() / (neuron.norm() * std::sqrt(count));
    if (std::abs(ratio - std::sqrt(2 / std::numbers::pi)) > tolerance) return false;
  }
  return true;
}

}  // namespace

nlohmann::ordered_json describe_counters(const Model& model) {
  const Counters& counters = model.counters;
  nlohmann::ordered_json figures{{"patches", counters.patches},
                                 {"updates", counters.updates},
                                 {"finished", model.finished()},
                                 {"still_windows", counters.still_windows},
                                 {"guard_rounds", counters.guard_rounds}};
  if (model.design.floating) return figures;
  figures["broadcasts"] = counters.broadcasts;
  figures["multiply_accumulates"] = counters.multiply_accumulates;
  figures["saturations"] = {{"inputs", model.saturated_inputs},
                            {"responses", counters.saturations.responses},
                            {"drives", counters.saturations.drives},
                            {"traces", counters.saturations.traces},
                            {"weights", counters.saturations.weights}};
  return figures;
}

std::optional<std::string> why_unfinished(const Model& model) {
  if (model.counters.updates == 0 && model.counters.still_windows > 0) {
    return "nothing was learned";
  }
  if (!model.finished() && model.keeps_moving()) {
    return "learning has not converged: the weights keep moving, so the input may have no steady "
           "sources";
  }
  if (!model.finished()) {
    return fmt::format(
        "learning is unfinished: it needs at least {} more patches to converge; go on "
        "with `resume`",
        model.patches_left());
  }
  return {};
}

std::vector<std::string> cautions(const Model& model, RowsView sample, std::uint64_t distinct) {
  constexpr Eigen::Index least_sample = 256;
  const Settings& settings = model.design.settings;
  const Counters& counters = model.counters;
  std::vector<std::string> all;
  if (settings.decorrelation == Decorrelation::penalty && settings.inputs > 1) {
    if (const double correlation = largest_correlation(model.weights); correlation > 0.95) {
      all.push_back(
          fmt::format("some neurons are nearly the same (correlation {:.2f}); a larger `lambda` or "
                      "fewer `neurons` keeps them apart",
                      correlation));
    }
  }
  if (counters.still_windows > 0) {
    all.push_back(fmt::format("the input stood still for {} windows, which were passed over",
                              counters.still_windows));
  }
  if (model.saturated_inputs > 0) {
    all.push_back(fmt::format("input values saturated {} times", model.saturated_inputs));
  }
  if (model.finished() && sample.rows() >= least_sample &&
      looks_gaussian(model.weights, sample, distinct)) {
    all.emplace_back(
        "little or nothing was learned: every neuron responds as it would to Gaussian noise, so "
        "the input has no sparse structure, or too few samples to show it");
  }
  return all;
}

}  // namespace qcortex::host
