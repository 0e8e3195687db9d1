#include "host_tools/numerics/analysis/gabor.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <limits>
#include <numbers>
#include <stdexcept>

#include "host_tools/support/parallel.hpp"

namespace qcortex::host {
namespace {

using Pixels = Eigen::ArrayXf;
using Wave = Eigen::ArrayXcf;

constexpr double pi = std::numbers::pi;

/// The terms that are searched for. The two amplitudes follow from them exactly.
enum Term { centre_x, centre_y, angle, wavenumber, log_across, log_along, shape_terms };
using Shape = Eigen::Matrix<double, shape_terms, 1>;

constexpr int all_terms = shape_terms + 2;
using Step = Eigen::Matrix<double, all_terms, 1>;
using Curvature = Eigen::Matrix<double, all_terms, all_terms>;

float dot(const Pixels& a, const Pixels& b) { return (a * b).sum(); }

/// A shape with its best amplitudes.
struct Trial {
  Shape shape;
  Pixels u, v;       // across and along the stripes
  Pixels even, odd;  // the envelope times a cosine and a sine
  Pixels residual;
  float even_gain = 0;
  float odd_gain = 0;
  double error = std::numeric_limits<double>::infinity();
};

/// Fits one field of unit length.
class Fitter {
 public:
  Fitter(Pixels field, int side)
      : field_(std::move(field)), side_(side), x_(side * side), y_(x_.size()) {
    for (int pixel = 0; pixel < side * side; ++pixel) {
      const auto [row, column] = std::div(pixel, side);
      x_[pixel] = column;
      y_[pixel] = row;
    }
  }

  Trial best_fit() const {
    Trial best;
    for (const Shape& start : starts()) {
      Trial trial = refined(start);
      if (trial.error < best.error) best = std::move(trial);
    }
    return best;
  }

 private:
  /// exp(i rate (n - origin)) for each n along a side.
  Wave wave(double rate, double origin) const {
    Wave values(side_);
    auto value = std::polar(1.0, -rate * origin);
    const auto turn = std::polar(1.0, rate);
    for (auto& entry : values) {
      entry = value;
      value *= turn;
    }
    return values;
  }

  /// The rates along x and y of the strongest plane wave in `pixels`.
  std::array<double, 2> spectral_peak(const Pixels& pixels) const {
    const double spacing = 2 * pi / side_;
    std::vector<Wave> waves;
    waves.reserve(side_);
    for (int k = 0; k < side_; ++k) waves.push_back(wave(k * spacing, 0));
    std::array<double, 2> peak{};
    float most = -1;
    Wave columns(side_);
    for (int ky = 0; ky <= side_ / 2; ++ky) {
      columns.setZero();
      for (int row = 0; row < side_; ++row) {
        columns += waves[ky][row] * pixels.segment(row * side_, side_);
      }
      for (int kx = ky == 0 ? 1 : 0; kx < side_; ++kx) {
        const float power = std::norm((columns * waves[kx]).sum());
        if (power <= most) continue;
        most = power;
        peak = {std::remainder(kx * spacing, 2 * pi), ky * spacing};
      }
    }
    return peak;
  }

  /// The whole field's centre of energy, and its strongest pixel seen at two scales.
  std::array<Shape, 3> starts() const {
    const auto around = [this](float x, float y, float reach) {
      const Pixels near =
          (-((x_ - x).square() + (y_ - y).square()) / (2 * reach * reach)).max(-20).exp();
      const auto [kx, ky] = spectral_peak(field_ * near);
      Shape shape;
      shape << x, y, std::atan2(ky, kx), std::hypot(kx, ky), 0, 0;
      const Trial frame = evaluated(shape);
      // The energy of a Gaussian envelope has half of its variance.
      const Pixels energy = field_.square() * near;
      const auto log_size = [&energy](const Pixels& distance) {
        return std::log(0.25 + 2 * dot(energy * distance, distance) / energy.sum()) / 2;
      };
      shape.tail<2>() << log_size(frame.u), log_size(frame.v);
      return shape;
    };
    const Pixels energy = field_.square();
    Eigen::Index strongest = 0;
    energy.maxCoeff(&strongest);
    return {around(dot(energy, x_), dot(energy, y_), side_),
            around(x_[strongest], y_[strongest], side_ / 5.0F),
            around(x_[strongest], y_[strongest], side_ / 12.0F)};
  }

  /// The centre stays on the patch, and the frequency and sizes where its pixels can show them.
  Shape lowest() const { return Shape(-0.5, -0.5, -1e3, 0.5 * pi / side_, -1, -1); }
  Shape highest() const {
    const double size = std::log(2.0 * side_);
    return Shape(side_ - 0.5, side_ - 0.5, 1e3, pi * std::numbers::sqrt2, size, size);
  }

  Trial evaluated(const Shape& wanted) const {
    Trial t;
    t.shape = wanted.cwiseMax(lowest()).cwiseMin(highest());
    const Eigen::Matrix<float, shape_terms, 1> p = t.shape.cast<float>();
    const float cosine = std::cos(p[angle]);
    const float sine = std::sin(p[angle]);
    t.u = (x_ - p[centre_x]) * cosine + (y_ - p[centre_y]) * sine;
    t.v = (y_ - p[centre_y]) * cosine - (x_ - p[centre_x]) * sine;
    // The floor keeps products clear of denormals, which are slow.
    t.even = (t.u.square() * (-0.5F * std::exp(-2 * p[log_across])) +
              t.v.square() * (-0.5F * std::exp(-2 * p[log_along])))
                 .max(-20)
                 .exp();
    t.odd = t.even;
    const Wave in_row = wave(p[wavenumber] * cosine, p[centre_x]);
    const Wave in_column = wave(p[wavenumber] * sine, p[centre_y]);
    const Pixels real = in_row.real();
    const Pixels imaginary = in_row.imag();
    for (int row = 0; row < side_; ++row) {
      const auto turn = in_column[row];
      t.even.segment(row * side_, side_) *= real * turn.real() - imaginary * turn.imag();
      t.odd.segment(row * side_, side_) *= real * turn.imag() + imaginary * turn.real();
    }
    constexpr double ridge = 1e-5;  // the sine can vanish on every pixel
    const double ee = dot(t.even, t.even) + ridge;
    const double oo = dot(t.odd, t.odd) + ridge;
    const double eo = dot(t.even, t.odd);
    const double ef = dot(t.even, field_);
    const double of = dot(t.odd, field_);
    t.even_gain = (oo * ef - eo * of) / (ee * oo - eo * eo);
    t.odd_gain = (ee * of - eo * ef) / (ee * oo - eo * eo);
    t.residual = field_ - t.even_gain * t.even - t.odd_gain * t.odd;
    t.error = dot(t.residual, t.residual);
    return t;
  }

  /// The model's derivative by each term, then by the two amplitudes.
  static std::array<Pixels, all_terms> derivatives(const Trial& t) {
    const Pixels model = t.even_gain * t.even + t.odd_gain * t.odd;
    const Pixels by_phase = t.odd_gain * t.even - t.even_gain * t.odd;
    const Pixels fall_u = model * t.u * static_cast<float>(std::exp(-2 * t.shape[log_across]));
    const Pixels fall_v = model * t.v * static_cast<float>(std::exp(-2 * t.shape[log_along]));
    const Pixels by_u = by_phase * static_cast<float>(t.shape[wavenumber]) - fall_u;
    const float cosine = std::cos(t.shape[angle]);
    const float sine = std::sin(t.shape[angle]);
    return {-cosine * by_u - sine * fall_v,
            cosine * fall_v - sine * by_u,
            by_u * t.v + fall_v * t.u,
            by_phase * t.u,
            fall_u * t.u,
            fall_v * t.v,
            t.even,
            t.odd};
  }

  /// Levenberg-Marquardt. A term that presses on its bound sits out the step.
  Trial refined(const Shape& start) const {
    Trial best = evaluated(start);
    double damping = 0.01;
    for (int iteration = 0; iteration < 50; ++iteration) {
      auto slopes = derivatives(best);
      Curvature curvature = Curvature::Zero();
      Step gradient;
      for (int i = 0; i < all_terms; ++i) {
        gradient[i] = dot(slopes[i], best.residual);
        if (i < shape_terms && best.shape[i] == (gradient[i] < 0 ? lowest() : highest())[i]) {
          gradient[i] = 0;
          slopes[i].setZero();
        }
        for (int j = 0; j <= i; ++j) curvature(i, j) = dot(slopes[i], slopes[j]);
      }
      const double before = best.error;
      for (int attempt = 0; attempt < 8 && best.error == before; ++attempt) {
        Curvature damped = curvature;
        damped.diagonal().array() += damping * (curvature.diagonal().array() + 1e-6);
        const Step step = damped.ldlt().solve(gradient);
        Trial next = evaluated(best.shape + step.head<shape_terms>());
        damping *= next.error < before ? 0.25 : 6;
        if (next.error < before) best = std::move(next);
      }
      if (before - best.error < 1e-4 * before) break;
    }
    return best;
  }

  Pixels field_;
  int side_;
  Pixels x_, y_;
};

Gabor fit_gabor(const Vector& field, int side) {
  if (!field.allFinite() || field.minCoeff() == field.maxCoeff()) return {};
  const double length = field.norm();
  const Vector unit = field / length;
  const Trial fit = Fitter(unit.array().cast<float>(), side).best_fit();
  if (!std::isfinite(fit.error)) return {};
  // Half a turn gives the same stripes with the opposite phase.
  const double half_turns = std::floor(fit.shape[angle] / pi);
  const double direction = std::fmod(half_turns, 2) == 0 ? 1 : -1;
  return {.x = fit.shape[centre_x],
          .y = fit.shape[centre_y],
          .orientation = (fit.shape[angle] / pi - half_turns) * 180,
          .frequency = fit.shape[wavenumber] / (2 * pi),
          .across = std::exp(fit.shape[log_across]),
          .along = std::exp(fit.shape[log_along]),
          .phase = direction * std::atan2(-fit.odd_gain, fit.even_gain) * 180 / pi,
          .amplitude = length * std::hypot(fit.even_gain, fit.odd_gain),
          .r_squared = 1 - fit.error / (unit.array() - unit.mean()).square().sum()};
}

/// A Gabor's power against frequency across its stripes, where the lobes at plus and minus the
/// carrier overlap.
struct Spectrum {
  static constexpr int points = 4000;

  explicit Spectrum(const Gabor& gabor)
      : frequency(Eigen::ArrayXd::LinSpaced(points, 0, gabor.frequency + 1 / gabor.across)) {
    const auto lobe = [&](double centre) -> Eigen::ArrayXd {
      return (-2 * (pi * gabor.across * (frequency - centre)).square()).max(-100).exp();
    };
    const Eigen::ArrayXd near = lobe(gabor.frequency);
    const Eigen::ArrayXd far = lobe(-gabor.frequency);
    power = near.square() + far.square() + 2 * std::cos(gabor.phase * pi / 90) * near * far;
    power.maxCoeff(&peak);
  }

  Eigen::ArrayXd frequency;
  Eigen::ArrayXd power;
  Eigen::Index peak = 0;
};

}  // namespace

double Gabor::peak_frequency() const {
  const Spectrum spectrum(*this);
  return spectrum.frequency[spectrum.peak];
}

double Gabor::bandwidth() const {
  const Spectrum spectrum(*this);
  const auto passed = (spectrum.power >= spectrum.power[spectrum.peak] / 4).eval();
  if (passed[0]) return std::numeric_limits<double>::quiet_NaN();
  const auto low =
      static_cast<double>(std::find(passed.begin(), passed.end(), true) - passed.begin()) - 0.5;
  return std::log2((low + static_cast<double>(passed.count())) / low);
}

std::vector<Gabor> fit_gabors(const Matrix& fields, int side, int threads) {
  if (fields.cols() != side * side) throw std::logic_error("a field needs side x side values");
  std::vector<Gabor> fits(fields.rows());
  parallel_for(fits.size(), threads,
               [&](std::size_t row) { fits[row] = fit_gabor(fields.row(row).transpose(), side); });
  return fits;
}

double gabor_share(const std::vector<Gabor>& fits) {
  const auto good = [](const Gabor& fit) { return fit.r_squared >= good_gabor_fit; };
  return fits.empty() ? 0 : static_cast<double>(std::ranges::count_if(fits, good)) / fits.size();
}

}  // namespace qcortex::host
