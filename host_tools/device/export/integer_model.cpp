#include "host_tools/device/export/integer_model.hpp"

#include <algorithm>
#include <cmath>

#include "host_tools/model/trainer.hpp"
#include "host_tools/numerics/linalg/decompositions.hpp"
#include "host_tools/numerics/linalg/product.hpp"
#include "host_tools/support/error.hpp"
#include "qcortex/frozen.h"
#include "qcortex/settings.hpp"
#include "qcortex/whitener.h"

namespace qcortex::host {
namespace {

constexpr double fine_steps = 1 << 16;
constexpr double sample_unit = 1.0 / (1 << SampleFormat::fraction);

std::vector<std::int16_t> as_words(const Matrix& whole_numbers) {
  return {whole_numbers.data(), whole_numbers.data() + whole_numbers.size()};
}

/// The mean raw sample in counts.
Vector mean_counts(const Whitening& whitening, double scale) {
  Vector mean = whitening.mean * scale;
  if (mean.cwiseAbs().maxCoeff() > INT32_MAX) {
    fail("at a scale of {:g}, the mean of the raw values does not fit in 32 bits: lower `scale`",
         scale);
  }
  return mean;
}

/// The worst row's r.m.s. output if the whitening is off by `misfit`. The kept components' part is
/// exact. The others' directions are not stored, so their variance counts as spread evenly.
double output_error(const Whitening& whitening, const Matrix& misfit) {
  const double rest = whitening.eigenvalues.sum() -
                      whitening.eigenvalues.segment(whitening.dropped, whitening.kept()).sum();
  const Vector variances = product(misfit, whitening.dewhitening).rowwise().squaredNorm() +
                           misfit.rowwise().squaredNorm() * std::max(rest, 0.0) / whitening.raw();
  return std::sqrt(variances.maxCoeff());
}

/// For out = matrix (in - before) + after.
IntegerMatrix to_integers(const Matrix& matrix, const Vector& before, const Vector& after) {
  IntegerMatrix integers;
  auto& [entries, offsets, shifts] = integers;
  // Rounding may add a half to each entry of a row.
  const double room = INT32_MAX - static_cast<double>(matrix.cols());
  for (Eigen::Index row = 0; row < matrix.rows(); ++row) {
    const double fit = room / matrix.row(row).cwiseAbs().sum();
    if (!(fit >= 2)) fail("the model's gains do not fit in 32 bits: check `scale`");
    const int shift = std::min<int>(std::ilogb(fit), QCORTEX_MAX_MATRIX_SHIFT);
    const double gain = std::ldexp(1, shift);
    const Vector held = (matrix.row(row).transpose() * gain).array().round();
    entries.insert(entries.end(), held.begin(), held.end());
    offsets.push_back(std::llround((after[row] + 0.5) * gain - held.dot(before)));
    shifts.push_back(shift);
  }
  return integers;
}

}  // namespace

Model device_model(Model model) {
  if (!model.design.floating) return model;
  Settings settings = with_q16_formats(model.design.settings);
  const std::uint32_t age = model.schedule.age;
  settings.first_step = settings.first_floor = step_floor(settings, age);
  settings.last_floor = std::min(settings.last_floor, settings.first_floor);
  settings.anneal -= std::min(age, settings.anneal);
  Model rounded = starting_model({settings}, &model.weights);
  rounded.whitening = model.whitening;
  return rounded;
}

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

FrozenModel freeze(const Model& model, double counts_per_unit) {
  // As in `encode`: altered codes would be magnified along what the neurons barely span.
  constexpr double cutoff = 0.1;
  Matrix filters = model.weights;
  Matrix patterns = pseudo_inverse(model.weights, cutoff);
  Vector mean = Vector::Zero(filters.cols());
  if (model.whitening) {
    filters = model.filters();
    patterns = product(model.whitening->dewhitening, patterns);
    mean = mean_counts(*model.whitening, counts_per_unit);
  }
  const double gain = std::ldexp(1 / counts_per_unit, FrozenModel::code_fraction);
  const Vector none = Vector::Zero(filters.rows());
  return {counts_per_unit, to_integers(filters * gain, mean, none),
          to_integers(patterns / gain, none, mean)};
}

}  // namespace qcortex::host
