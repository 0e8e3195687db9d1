#include "host_tools/model/numbering.hpp"

#include <algorithm>
#include <numeric>
#include "host_tools/model/host_learner.hpp"
#include "host_tools/numerics/pca/whitening.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

std::vector<int> counting(Eigen::Index count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

Vector shares_of(const Matrix& patterns) {
  const Vector variances = patterns.rowwise().squaredNorm();
  return variances.sum() > 0 ? Vector(variances / variances.sum()) : variances;
}

}  // namespace

Vector variance_shares(const Model& model) {
  return shares_of(model.whitening ? model.basis() : model.weights);
}

std::vector<int> outputs_of(const Model& model) {
  return model.outputs.empty() ? counting(model.weights.rows()) : model.outputs;
}

void number_sources(Model& model) {
  if (!model.whitening) return;
  const Matrix patterns = model.basis();
  const Vector shares = shares_of(patterns);
  std::vector<int> outputs = outputs_of(model);
  const auto share = [&](int neuron) { return shares[row_of_output(outputs[neuron])]; };
  // Under this objective, the sign is part of what a neuron learns.
  const bool free_sign = model.design.settings.objective != Objective::skewness;
  std::vector<int> neurons = counting(patterns.rows());
  std::ranges::stable_sort(neurons, std::greater(), share);
  for (int place = 0; place < std::ssize(neurons); ++place) {
    int& output = outputs[neurons[place]];
    const auto pattern = patterns.row(row_of_output(output));
    Eigen::Index largest = 0;
    pattern.cwiseAbs().maxCoeff(&largest);
    output = free_sign && sign_of_output(output) * pattern[largest] < 0 ? ~place : place;
  }
  set_outputs(model, std::move(outputs));
}

void set_outputs(Model& model, std::vector<int> outputs) {
  const std::vector<int> before = outputs_of(model);
  std::vector<int> rows(outputs.size());
  std::ranges::transform(outputs, rows.begin(), row_of_output);
  std::ranges::sort(rows);
  if (rows != counting(model.weights.rows())) fail("'outputs' must name each source once");

  const Matrix weights = model.weights;
  const Matrix steps = model.steps;
  for (std::size_t n = 0; n < outputs.size(); ++n) {
    const int from = row_of_output(before[n]);
    const int to = row_of_output(outputs[n]);
    const double sign = sign_of_output(before[n]) * sign_of_output(outputs[n]);
    model.weights.row(to) = sign * weights.row(from).array() + 0.0;  // which leaves no -0
    model.steps.row(to) = steps.row(from);
  }
  if (!model.design.floating) {
    const HostLearner learner{std::string_view(model.state)};
    for (int n = 0; n < std::ssize(outputs); ++n) learner->set_output(n, outputs[n]);
    model.state = learner.checkpoint();
  }
  model.outputs = std::move(outputs);
}

}  // namespace qcortex::host
