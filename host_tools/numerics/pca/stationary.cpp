#include "host_tools/numerics/pca/stationary.hpp"

namespace qcortex::host {

Moments stationary_moments(const Moments& moments, int side) {
  const int size = side * side;
  const auto for_each_pair = [&](const auto& visit) {
    for (int p = 0; p < size; ++p) {
      for (int line = 0, q = 0; line < side; ++line) {
        const int start = (line - p / side + side) * 2 * side + side - p % side;
        for (int column = 0; column < side; ++column, ++q) visit(p, q, start + column);
      }
    }
  };
  // Differences are averaged, not products, so that the noise of mean brightness stays out.
  const Vector variances = moments.covariance.diagonal();
  Vector differences = Vector::Zero(4 * size);
  Vector pairs = Vector::Zero(4 * size);
  for_each_pair([&](int p, int q, int offset) {
    differences[offset] += variances[p] + variances[q] - 2 * moments.covariance(p, q);
    pairs[offset] += 1;
  });
  const Vector by_offset = variances.mean() - differences.array() / (2 * pairs.array().max(1));

  Moments result{moments.count, Vector::Constant(size, moments.mean.mean()), Matrix(size, size),
                 moments.noise};
  for_each_pair([&](int p, int q, int offset) { result.covariance(p, q) = by_offset[offset]; });
  return result;
}

}  // namespace qcortex::host
