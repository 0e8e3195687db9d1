#include "host_tools/io/whitening/float_whitener.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "host_tools/numerics/linalg/product.hpp"
#include "host_tools/numerics/pca/moments.hpp"
#include "host_tools/support/error.hpp"
#include "host_tools/support/parallel.hpp"

namespace qcortex::host {
namespace {

using Eigen::Index;

/// Values too large for a float saturate, and what overflowed both ways becomes zero.
void make_finite(Eigen::Ref<Rows> rows) {
  if ((rows.array() * 0).sum() == 0) return;
  static constexpr float most = std::numeric_limits<float>::max();
  rows = rows.unaryExpr([](float v) { return std::isnan(v) ? 0 : std::clamp(v, -most, most); });
}

/// `centre(i, values)` writes sample i less the mean. Each piece is multiplied while it is cached.
template <class Scalar, class Centre>
void project(const Centre& centre, const Block<Scalar>& matrix, Eigen::Ref<Rows> white,
             int threads) {
  const Index piece = std::max<Index>(192, 32'768 / matrix.rows());
  const Index pieces = (white.rows() + piece - 1) / piece;
  const Index jobs = std::clamp<Index>(white.size() * matrix.rows() >> 22, 1, threads);
  parallel_for(jobs, threads, [&](Index job) {
    Block<Scalar> centred(std::min(piece, white.rows()), matrix.rows());
    for (Index first = job * piece; first < pieces * piece; first += jobs * piece) {
      auto out = white.middleRows(first, std::min(piece, white.rows() - first));
      for (Index i = 0; i < out.rows(); ++i) centre(first + i, centred.row(i));
      out = product(std::as_const(centred).topRows(out.rows()), matrix).template cast<float>();
      make_finite(out);
    }
  });
}

}  // namespace

void check_bands(const Whitening& whitening, int bands) {
  if (bands == whitening.bands) return;
  if (bands == 1) fail("the whitening is for colour, and these images are grey");
  fail("`colour` is given, but the whitening was made without it");
}

FloatWhitener::FloatWhitener(const Whitening& whitening, int threads)
    : side_(whitening.side),
      threads_(threads),
      mean_(whitening.mean.transpose()),
      exact_(whitening.whitening.transpose()),
      single_(exact_.cast<float>()),
      takes_floats_(
          !needs_doubles(whitening.raw(), whitening.kept()) &&
          (whitening.mean.array().abs() <= 16 * whitening.dewhitening.rowwise().norm().array())
              .all()) {}

void FloatWhitener::apply(const RowsView& raw, Eigen::Ref<Rows> white) const {
  if (!takes_floats_) return apply_exactly(raw, white);
  const Eigen::RowVectorXf mean = mean_.cast<float>();
  project([&](Index i, auto values) { values = raw.row(i) - mean; }, single_, white, threads_);
}

void FloatWhitener::apply(const MatrixView& raw, Eigen::Ref<Rows> white) const {
  apply_exactly(raw, white);
}

template <class View>
void FloatWhitener::apply_exactly(const View& raw, Eigen::Ref<Rows> white) const {
  const auto centre = [&](Index i, auto values) {
    values = (raw.row(i).template cast<double>() - mean_)
                 .template cast<typename decltype(values)::Scalar>();
  };
  if (needs_doubles(exact_.rows(), exact_.cols())) {
    project(centre, exact_, white, threads_);
  } else {
    project(centre, single_, white, threads_);
  }
}

void FloatWhitener::apply(std::span<const Spot> spots, Eigen::Ref<Rows> white) const {
  const Eigen::RowVectorXf mean = mean_.cast<float>();
  project([&](Index i, auto values) { cut_patch(spots[i], side_, mean.data(), values.data()); },
          single_, white, threads_);
}

}  // namespace qcortex::host
