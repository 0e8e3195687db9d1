#include "host_tools/io/checks/bulk.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <utility>

#include "host_tools/numerics/linalg/product.hpp"
#include "qcortex/random.hpp"

namespace qcortex::host {
namespace {

using Eigen::Index;
using Row = Eigen::RowVectorXd;

Matrix even_sample(SignalSource& source, std::uint64_t length, Index count) {
  Matrix sample(count, source.info().columns);
  const std::uint64_t step = length / count;
  const auto place = [&](Index i) { return i * length / count + Random(0).below(step, i); };
  Index done = 0;
  for_each_block(source, &SignalSource::next_stored,
                 [&](const AnyRows& block, std::uint64_t first) {
                   block.visit([&](const auto& rows) {
                     for (; done < count; ++done) {
                       const auto at = static_cast<Index>(place(done) - first);
                       if (at >= rows.rows()) break;
                       sample.row(done) = rows.row(at).template cast<double>();
                     }
                   });
                 });
  return sample;
}

double quantile(Vector& values, double share) {
  const auto at = values.begin() + static_cast<Index>(share * static_cast<double>(values.size()));
  std::nth_element(values.begin(), at, values.end());
  return *at;
}

/// Whitens the rows that are not far under this very whitening. It starts from each channel's
/// quantiles, which a quarter of bad values cannot move. A channel that mostly rests is ignored.
Bulk whiten_bulk(Matrix sample, int threads) {
  const Index channels = sample.cols();
  Row centre(channels);
  Row gains(channels);
  Vector values(std::min<Index>(sample.rows(), 200));
  for (Index j = 0; j < channels; ++j) {
    for (Index i = 0; i < values.size(); ++i)
      values[i] = sample(i * sample.rows() / values.size(), j);
    centre[j] = quantile(values, 0.5);
    values = (values.array() - centre[j]).abs();
    const double spread = quantile(values, 0.75);
    gains[j] = std::isnormal(spread) ? 1 / spread : 0;
  }
  sample = (sample.rowwise() - centre).array().rowwise() * gains.array();

  Eigen::ArrayX<bool> inside = sample.array().abs().rowwise().maxCoeff() < 10;
  Row mean = Row::Zero(channels);
  Matrix sphere = Matrix::Identity(channels, channels);
  for (int round = 0; round < 8 && inside.count() > 2 * channels; ++round) {
    Matrix rows(inside.count(), channels);
    for (Index i = 0, done = 0; i < sample.rows(); ++i) {
      if (inside[i]) rows.row(done++) = sample.row(i);
    }
    mean = rows.colwise().mean();
    rows.rowwise() -= mean;
    Matrix covariance = gram(rows, threads) / rows.rows();
    covariance.diagonal().array() += 1e-7;
    sphere = covariance.llt().matrixL().solve(Matrix::Identity(channels, channels));
    rows = sample.rowwise() - mean;
    const Eigen::ArrayX<bool> now =
        product(rows, std::as_const(sphere).transpose(), threads).rowwise().squaredNorm().array() <
        far_power(channels);
    if ((std::exchange(inside, now) == now).all()) break;
  }
  centre += (gains.array() > 0).select(mean.array() / gains.array(), 0).matrix();
  return {centre, gains, sphere};
}

}  // namespace

Bulk find_bulk(SignalSource& source, std::uint64_t length, int threads) {
  const Index channels = source.info().columns;
  const Index count = std::min<Index>(length, 1000 + std::min(16 * channels, 2048 + channels));
  return whiten_bulk(even_sample(source, length, count), threads);
}

}  // namespace qcortex::host
