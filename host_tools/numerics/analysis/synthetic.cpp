#include "host_tools/numerics/analysis/synthetic.hpp"

#include <cmath>
#include <numbers>

#include "host_tools/numerics/linalg/decompositions.hpp"
#include "host_tools/numerics/linalg/product.hpp"
#include "qcortex/random.hpp"

namespace qcortex::host {
namespace {

// Apart from each other and from a learner's labels, so equal seeds never give away the answer.
enum Label : std::uint32_t { filter_label = 0x616e0000, rotation_label, source_label };

/// In (-1, 1), never 0.
double uniform(Random random, Eigen::Index row, Eigen::Index column) {
  return (random.fork(row).at(column) + 0.5) * 0x1p-31 - 1;
}

Matrix random_rotation(Eigen::Index rows, Eigen::Index columns, Random random) {
  Matrix drawn(rows, columns);
  for (Eigen::Index i = 0; i < rows; ++i) {
    for (Eigen::Index j = 0; j < columns; ++j) drawn(i, j) = uniform(random, i, j);
  }
  return nearest_orthonormal(drawn).rowwise().normalized();
}

}  // namespace

Matrix random_filters(Eigen::Index neurons, Eigen::Index inputs, std::uint32_t seed) {
  return random_rotation(neurons, inputs, Random(seed).fork(filter_label));
}

Mixture laplace_mixture(Eigen::Index sources, Eigen::Index samples, std::uint32_t seed) {
  const Random random = Random(seed).fork(source_label);
  Rows unmixed(samples, sources);
  for (Eigen::Index i = 0; i < samples; ++i) {
    for (Eigen::Index j = 0; j < sources; ++j) {
      const double draw = uniform(random, i, j);
      unmixed(i, j) = std::copysign(std::log(std::abs(draw)), draw) / std::numbers::sqrt2;
    }
  }
  Matrix rotation = random_rotation(sources, sources, Random(seed).fork(rotation_label));
  return {product(unmixed, Rows(rotation.cast<float>())), std::move(rotation)};
}

}  // namespace qcortex::host
