#include "host_tools/io/whitening/float_whitener.hpp"

#include <cmath>

#include "host_tools/numerics/pca/moments.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

using Eigen::Index;

template <class Scalar>
void whiten(const Fill<Scalar>& centre, const Block<Scalar>& matrix, Eigen::Ref<Rows> white,
            int threads) {
  const auto take = [&](Index first, const Eigen::Ref<const Block<Scalar>>& rows) {
    to_finite_floats<Scalar>(rows, white.middleRows(first, rows.rows()));
  };
  project<Scalar>(white.rows(), centre, matrix, take, threads);
}

/// The most that single precision adds to a white value, whose terms may nearly cancel.
double single_error(const Whitening& whitening) {
  const Vector spreads = whitening.dewhitening.rowwise().norm();
  const double terms = (whitening.whitening * spreads.asDiagonal()).rowwise().norm().maxCoeff();
  const bool in_range = spreads.maxCoeff() < 1e20 && whitening.whitening.norm() < 1e20;
  return in_range ? 2e-8 * terms * std::sqrt(whitening.raw()) : HUGE_VAL;
}

}  // namespace

void check_bands(const Whitening& whitening, int bands) {
  if (bands == whitening.bands) return;
  if (bands == 1) fail("the whitening is for colour, and these images are grey");
  fail("`colour` is given, but the whitening was made without it");
}

FloatWhitener::FloatWhitener(const Whitening& whitening, int threads, Accuracy accuracy)
    : side_(whitening.side),
      threads_(threads),
      centring_(whitening.mean.transpose()),
      single_(whitening.whitening.transpose().cast<float>()) {
  constexpr double fifth_of_rounding = 2e-4;
  if (accuracy == Accuracy::of_samples && single_error(whitening) < fifth_of_rounding) return;
  if (needs_doubles(whitening.raw(), whitening.kept())) exact_ = whitening.whitening.transpose();
}

void FloatWhitener::apply(const AnyRows& raw, Eigen::Ref<Rows> white) const {
  const auto centre = [&](Index first, auto rows) { centring_.apply(raw, first, rows); };
  if (exact_.size() > 0) return whiten<double>(centre, exact_, white, threads_);
  whiten<float>(centre, single_, white, threads_);
}

void FloatWhitener::apply(std::span<const Spot> spots, Eigen::Ref<Rows> white) const {
  const Eigen::RowVectorXf mean = centring_.mean.cast<float>();
  const auto cut = [&](Index first, Eigen::Ref<Rows> rows) {
    for (Index i = 0; i < rows.rows(); ++i) {
      cut_patch(spots[first + i], side_, mean.data(), rows.row(i).data());
    }
  };
  whiten<float>(cut, single_, white, threads_);
}

}  // namespace qcortex::host
