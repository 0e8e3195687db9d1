#include "host_tools/device/export/integer_whitening.hpp"

#include <algorithm>
#include <cmath>

#include "host_tools/support/error.hpp"
#include "qcortex/settings.hpp"

namespace qcortex::host {
namespace {

constexpr double fine_steps = 1 << 16;
constexpr double sample_unit = 1.0 / (1 << SampleFormat::fraction);

std::vector<std::int16_t> as_words(const Matrix& whole_numbers) {
  return {whole_numbers.data(), whole_numbers.data() + whole_numbers.size()};
}

/// The worst row's r.m.s. output if the whitening is off by `misfit`. The kept components' part is
/// exact. The others' directions are not stored, so their variance counts as spread evenly.
double output_error(const Whitening& whitening, const Matrix& misfit) {
  const double rest = whitening.eigenvalues.sum() -
                      whitening.eigenvalues.segment(whitening.dropped, whitening.kept()).sum();
  const Vector variances = misfit.lazyProduct(whitening.dewhitening).rowwise().squaredNorm() +
                           misfit.rowwise().squaredNorm() * std::max(rest, 0.0) / whitening.raw();
  return std::sqrt(variances.maxCoeff());
}

}  // namespace

IntegerWhitening::IntegerWhitening(const Whitening& whitening, double counts_per_unit)
    : scale(counts_per_unit) {
  if (whitening.raw() > QCORTEX_MAX_RAW_INPUTS) {
    fail("a device whitens at most {} raw values, not {}", int{QCORTEX_MAX_RAW_INPUTS},
         whitening.raw());
  }
  if (!whitening.whitening.allFinite() || !whitening.mean.allFinite()) {
    fail("the whitening holds NaN or infinity");
  }
  const Vector mean = mean_counts(whitening, scale);

  // Each row is scaled by the largest power of two at which it fits in 16 bits.
  Vector gains(whitening.kept());
  for (int k = 0; k < whitening.kept(); ++k) {
    const double peak = whitening.whitening.row(k).cwiseAbs().maxCoeff() / scale / sample_unit;
    if (peak > INT16_MAX) {
      fail("at a scale of {:g}, one count would saturate the whitening: raise `scale`", scale);
    }
    const int shift = std::min<int>(std::ilogb(INT16_MAX / peak), QCORTEX_MAX_WHITENER_SHIFT);
    shifts.push_back(shift);
    gains[k] = std::ldexp(1 / scale / sample_unit, shift);
  }
  const Matrix exact = gains.asDiagonal() * whitening.whitening;
  Matrix held = exact.array().round();
  matrix = as_words(held);

  const auto held_error = [&] {
    return output_error(whitening, gains.cwiseInverse().asDiagonal() * (held - exact));
  };
  error = held_error();
  // Channels of very different size, or ones that nearly cancel, need more bits.
  if (error > sample_unit) {
    const Matrix rest = ((exact - held) * fine_steps).array().round().min(INT16_MAX);
    fine = as_words(rest);
    held += rest / fine_steps;
    error = held_error();
  }
  if (error > 8 * sample_unit) {
    fail("the whitening needs more than 32 bits: bring the channels to similar sizes first");
  }
  for (const double offset : Vector(held * mean)) offsets.push_back(std::llround(offset));
}

qcortex_whitener IntegerWhitening::whitener() const {
  return {.raw_inputs = static_cast<std::int32_t>(matrix.size() / shifts.size()),
          .inputs = static_cast<std::int32_t>(shifts.size()),
          .matrix = matrix.data(),
          .fine = fine.empty() ? nullptr : fine.data(),
          .offsets = offsets.data(),
          .shifts = shifts.data()};
}

Vector mean_counts(const Whitening& whitening, double scale) {
  Vector mean = whitening.mean * scale;
  if (mean.cwiseAbs().maxCoeff() > INT32_MAX) {
    fail("at a scale of {:g}, the mean of the raw values does not fit in 32 bits: lower `scale`",
         scale);
  }
  return mean;
}

double count_noise(const Whitening& whitening, double scale) {
  return whitening.whitening.rowwise().norm().maxCoeff() / scale / std::sqrt(12.0);
}

double default_scale(const Whitening& whitening) {
  if (whitening.deep && whitening.mean.minCoeff() > 0 && whitening.mean.maxCoeff() < 1) {
    fail(
        "the model's images had more than 8 bits: give `scale`, the sensor's counts for a pixel "
        "value of 1 (65535 if 16-bit files held the counts as they were)");
  }
  // Image files are read with white as 1.
  const bool photographs = whitening.side > 0 && !whitening.log &&
                           whitening.mean.minCoeff() > 0.01 && whitening.mean.maxCoeff() < 1;
  if (photographs) return 255;
  if (whitening.log || count_noise(whitening, 1) > 0.1) {
    fail(
        "the model's raw data do not look like a sensor's whole counts: give `scale`, the counts "
        "per unit of those data (32768 for 16-bit sound, 1 if they are counts)");
  }
  return 1;
}

}  // namespace qcortex::host
