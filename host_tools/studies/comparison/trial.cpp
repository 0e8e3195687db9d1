#include "host_tools/studies/comparison/trial.hpp"

#include <cmath>

namespace qcortex::host {
namespace {

template <class Measure>
Spread spread_of(const std::vector<Run>& runs, Measure measure) {
  std::vector<double> values(runs.size());
  std::ranges::transform(runs, values.begin(), measure);
  return Spread(values);
}

}  // namespace

Spread::Spread(const std::vector<double>& values) {
  const Eigen::Map<const Eigen::ArrayXd> all(values.data(), std::ssize(values));
  mean = all.mean();
  deviation = all.size() > 1 ? std::sqrt((all - mean).square().sum() / (all.size() - 1)) : 0;
  lowest = all.minCoeff();
  highest = all.maxCoeff();
}

Spread Trial::loss() const { return spread_of(runs, &Run::loss); }

Spread Trial::correlation() const { return spread_of(runs, &Run::correlation); }

Spread Trial::quality(const QualityScale& scale) const {
  return spread_of(runs, [&](const Run& run) { return scale(run.loss); });
}

std::vector<Matrix> Trial::weights() const {
  std::vector<Matrix> all(runs.size());
  std::ranges::transform(runs, all.begin(), [](const Run& run) { return run.model.weights; });
  return all;
}

}  // namespace qcortex::host
