#include "host_tools/numerics/reference/tracker.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

#include "host_tools/support/matrix.hpp"
#include "qcortex/random.hpp"

namespace qcortex::host::reference {
namespace {

using Array = Eigen::ArrayXd;
using Flags = Eigen::Array<bool, Eigen::Dynamic, 1>;

constexpr double gaussian_ratio = 2 / std::numbers::pi;
constexpr double trusted = 64;
constexpr double doubted = 8;

/// The largest power of two that is at most `value`.
double power_of_two(double value) { return std::ldexp(1.0, std::ilogb(value)); }

Array sparseness(const Array& size, const Array& power) {
  return gaussian_ratio - size.square() / (power + 1e-300);
}

template <class... Arrays>
bool transfer_all(Archive& archive, Arrays&... arrays) {
  return ((archive.row(arrays.data(), static_cast<int>(arrays.size())) && arrays.allFinite()) &&
          ...);
}

/// A qcortex_matrix with memory of its own.
class Published {
 public:
  /// Stands for `matrix` (x - `before`) + `after`.
  qcortex_matrix assign(const Matrix& matrix, const Vector& before, const Vector& after) {
    entries_.resize(matrix.rows(), matrix.cols());
    offsets_.resize(matrix.rows());
    shifts_.resize(matrix.rows());
    for (Eigen::Index row = 0; row < matrix.rows(); ++row) {
      const int shift = std::clamp(29 - std::ilogb(matrix.row(row).lpNorm<1>() + 1e-30), 1, 31);
      const double most = std::ldexp(1.0, 31) / matrix.cols() - 1;
      const Vector rounded = (matrix.row(row) * std::ldexp(1.0, shift)).array().round();
      const Vector held = shift > 1 ? rounded : rounded.cwiseMin(most).cwiseMax(-most);
      entries_.row(row) = held.cast<std::int32_t>();
      offsets_[row] = std::llround(std::ldexp(after[row] + 0.5, shift) - held.dot(before));
      shifts_[row] = static_cast<std::uint8_t>(shift);
    }
    return {static_cast<int>(matrix.rows()), static_cast<int>(matrix.cols()), entries_.data(),
            offsets_.data(), shifts_.data()};
  }

 private:
  Eigen::Matrix<std::int32_t, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> entries_;
  std::vector<std::int64_t> offsets_;
  std::vector<std::uint8_t> shifts_;
};

/// All that has been learned, in counts.
struct Knowledge {
  Knowledge(int neurons, int channels)
      : weights(Matrix::Zero(neurons, channels)),
        patterns(weights),
        offset(Array::Zero(channels)),
        slope(offset),
        usual_peak(offset),
        usual_range(offset),
        run(offset),
        still(offset),
        size(Array::Zero(neurons)),
        power(size),
        flat(size) {}

  Flags stuck() const { return run == -doubted && still != 0; }

  bool transfer(Archive& archive) {
    return transfer_all(archive, weights, patterns, offset, slope, usual_peak, usual_range, run,
                        still, size, power, flat) &&
           archive.row(&chorus, 1) && archive.fields(age, phase) && phase <= QCORTEX_CHANGED;
  }

  Matrix weights, patterns;
  Array offset, slope, usual_peak, usual_range, run, still;
  Array size, power, flat;
  double chorus = 0;
  std::uint32_t age = 0;
  std::uint32_t phase = QCORTEX_SETTLING;
};

class FloatTracker final : public Tracker {
 public:
  explicit FloatTracker(LiveSettings settings)
      : settings_(settings),
        neurons_(settings.neurons),
        channels_(settings.channels),
        window_(Matrix::Zero(live_window(neurons_), channels_)),
        oldest_(settings.memory == 0
                    ? 65536
                    : std::clamp<std::uint32_t>(settings.memory / window_.rows(), 16, 65536)),
        now_(neurons_, channels_),
        kept_(now_),
        quiet_size_(now_.size),
        quiet_power_(now_.size) {
    forget_evidence();
    publish();
  }
  FloatTracker(const FloatTracker&) = delete;
  FloatTracker& operator=(const FloatTracker&) = delete;
  ~FloatTracker() = default;

  LiveSettings settings() const override { return settings_; }
  const qcortex_live_filters& filters() const override { return published_; }

  void present(const std::int32_t* samples, std::size_t count) override {
    for (std::size_t p = 0; p < count; ++p, samples += channels_) {
      std::copy_n(samples, channels_,
                  &window_(static_cast<Eigen::Index>(count_.samples % window_.rows()), 0));
      if (++count_.samples % window_.rows() == 0) end_window();
    }
  }

  qcortex_live_report report() const override {
    return {count_.samples, count_.quiet_samples, count_.changes,
            static_cast<std::uint32_t>(now_.age * window_.rows()),
            closed() ? QCORTEX_QUIET : static_cast<qcortex_live_state>(now_.phase)};
  }

  qcortex_channel_state channel(int i) const override {
    const bool silent = now_.run[i] == -doubted;
    if (now_.stuck()[i]) return QCORTEX_FLAT;
    const Array fall = (kept_.usual_range + 1e-3) / (now_.usual_range + 1e-3);
    const bool fallen = count_.cause >= fell && fall[i] >= 32 * std::max(fall.minCoeff(), 1.0);
    if (!closed() && (silent || fallen)) return QCORTEX_FAINT;
    const Matrix noise = (now_.weights * dither().matrix().asDiagonal()).array().square() / 3;
    const Array total = noise.rowwise().sum();
    return (total > 0.25 && noise.col(i).array() > total / (4 * channels_)).any()
               ? QCORTEX_DEPENDENT
               : QCORTEX_GOOD;
  }

  void adopt(const LiveStart& start) override {
    for (int i = 0; i < channels_; ++i) {
      now_.offset[i] = start.offsets[i];
      for (int n = 0; n < neurons_; ++n) {
        now_.weights(n, i) = std::ldexp(start.weights[n * channels_ + i],
                                        -start.exponents[i] - LiveStart::weight_fraction);
        now_.patterns(n, i) = std::ldexp(start.patterns[n * channels_ + i],
                                         start.exponents[i] - LiveStart::pattern_fraction);
      }
    }
    now_.age = std::min(1024U, oldest_);
    now_.phase = QCORTEX_LOCKED;
    publish();
  }

  bool transfer(Archive& archive) override {
    const bool sound =
        archive.fields(count_) && archive.row(&power_, 1) && archive.row(&evidence_, 1) &&
        archive.row(&usual_misfit_, 1) && now_.transfer(archive) && kept_.transfer(archive) &&
        transfer_all(archive, window_, recent_, epoch_, last_epoch_, quiet_size_, quiet_power_);
    if (sound) publish();
    return sound;
  }

 private:
  /// Why a fallback is kept.
  enum Cause : std::uint32_t { none, burst, fell, failed };

  /// What a window made the neurons do.
  struct Heard {
    Matrix samples, responses;  ///< after the contrast limit
    Array size, power;
    double full_power;  ///< before it
    bool linear;
  };

  bool closed() const { return count_.soft_windows >= 8; }
  Array dither() const { return (now_.usual_peak / 2048).max(0.5); }

  void end_window() {
    const Array lowest = window_.colwise().minCoeff();
    const Array highest = window_.colwise().maxCoeff();
    mean_ = window_.colwise().mean();
    range_ = highest - lowest;
    watch_fallback();
    watch_channels();
    peak_ = (highest - now_.offset).max(now_.offset - lowest);
    const auto loud = (range_ > 0 && (closed() ? 2 : 4) * peak_ > now_.usual_peak).count();
    const bool soft = 4 * loud <= (range_ > 0 || now_.usual_range > 0).count();
    count_.soft_windows = soft ? std::min(count_.soft_windows + 1, 8U) : 0;
    if (!closed()) count_.listened = count_.convinced = 0;
    if (count_.cause == fell && (kept_.run == trusted && now_.run == -doubted).any()) {
      count_.cause = failed;
      if (!soft) {
        cut_age(0, 8);
        unlock();
      }
    }
    if (closed() || (soft && now_.age == 0)) {
      wait();
    } else {
      learn();
    }
    const Array most = (peak_ > 16 * now_.usual_peak).select(0, 2 * now_.usual_peak + 1);
    const Array error = (mean_ - now_.offset).min(most).max(-most);
    now_.slope += error / 256;
    now_.offset = (now_.offset + error / 16 + now_.slope).min(INT32_MAX).max(-INT32_MAX);
    publish();
  }

  Flags silent() const { return range_ == 0 || 32 * range_ < now_.usual_range; }

  void keep(Cause cause) {
    kept_ = now_;
    count_.cause = cause;
    count_.windows_back = 0;
  }

  void watch_fallback() {
    const Flags usual = 3 * range_ >= kept_.usual_range && range_ <= 4 * kept_.usual_range;
    const bool back = count_.cause != none && (kept_.stuck() || usual).all();
    count_.windows_back = back ? count_.windows_back + 1 : 0;
    const bool locked = now_.phase == QCORTEX_LOCKED;
    const Flags known = now_.run == trusted;
    if ((known && silent()).any() && !back && (count_.cause == none || locked)) {
      keep(fell);
    } else if ((known && range_ > 8 * now_.usual_range).any() && count_.cause == none && locked) {
      keep(burst);
    }
    if (count_.windows_back < 4) return;
    count_.windows_back = 0;
    if (std::exchange(count_.cause, none) == burst && 2 * now_.age >= kept_.age) return;
    const Array offset = ((now_.offset - mean_).abs() < (kept_.offset - mean_).abs())
                             .select(now_.offset, kept_.offset);
    now_ = kept_;
    now_.offset = offset;
    now_.slope.setZero();
    forget_evidence();

    count_.experience = std::min(now_.age, 1024U);
    power_ = 1;
  }

  void watch_channels() {
    now_.run =
        silent().select((now_.run - 1).min(-1).max(-doubted), (now_.run + 1).max(1).min(trusted));
    now_.still = (range_ == 0).cast<double>();
    const Array error = (mean_ - now_.offset).abs();
    const Flags jumps = now_.usual_peak == 0 ||
                        (error > 2 * range_ && (error > 4 * now_.usual_peak || now_.run < -1));
    now_.offset = jumps.select(mean_, now_.offset);
    now_.slope = jumps.select(0, now_.slope);
  }

  void weigh(double rate) {
    for (const auto& [usual, now] :
         {std::pair{&now_.usual_peak, &peak_}, {&now_.usual_range, &range_}}) {
      const Array moved = *usual + rate * (now->min(4 * *usual + 1) - *usual);
      *usual = (*usual == 0).select(*now, (moved < 0.01).select(0, moved));
    }
  }

  Heard hear() const {
    const Random noise =
        Random(0).fork(static_cast<std::uint32_t>(count_.samples / window_.rows()));
    Matrix x(window_.rows(), channels_);
    for (int k = 0; k < x.size(); ++k)
      x.data()[k] = static_cast<std::int32_t>(noise.at(k)) * 0x1p-31;
    x = (x * dither().matrix().asDiagonal() + window_).rowwise() -
        ((now_.offset + 7 * mean_) / 8).round().matrix().transpose();
    const Matrix y = (x * now_.weights.transpose()).cwiseMin(32).cwiseMax(-32);
    const Array powers = y.rowwise().squaredNorm() / neurons_;
    const Vector gains = (4 / powers.max(4)).sqrt();
    const Matrix limited = gains.asDiagonal() * y;
    const bool linear = (powers <= 4 || y.cwiseAbs().rowwise().maxCoeff().array() < 16).all();
    return {gains.asDiagonal() * x,
            limited,
            limited.cwiseAbs().colwise().mean(),
            limited.cwiseAbs2().colwise().mean(),
            powers.mean(),
            linear};
  }

  void learn() {
    const bool fresh = now_.age == 0;
    now_.age = std::min(now_.age + 1, oldest_);
    count_.experience = std::min({count_.experience + 1, now_.age, 1024U});
    weigh(1 / power_of_two(count_.experience));
    for (int i = 0; fresh && i < neurons_; ++i) {
      const double own = now_.usual_peak[i];
      now_.patterns(i, i) =
          std::max(std::clamp(now_.usual_peak.mean(), own / 4, 4 * own) / 2.5, 1.0);
      now_.weights(i, i) = 1 / now_.patterns(i, i);
    }
    const Heard heard = hear();
    judge(step(heard));
    power_ += (std::min(heard.full_power, 16.0) - power_) / 512;
    if (power_ >= 1.0 / 3 && power_ <= 3) return;
    amplify(power_ < 1 ? 2 : 0.5);
    if (heard.full_power >= 16) {
      count_.experience = 0;
      if (heard.full_power >= 256) {
        cut_age(0, 32);
        unlock();
      }
    } else {
      power_ = 1;
    }
  }

  /// Returns the gradients, in units in which a white neuron's own is about 0.3.
  Matrix step(const Heard& heard) {
    const auto y = heard.responses.array();
    const auto within = [](const auto& values, double limit) {
      return values.min(limit).max(-limit);
    };
    Matrix drives = within(y, 3.0 / 8);
    for (int n = 0; n < neurons_; ++n) {
      if (now_.flat[n] != 0) drives.col(n) = within(y.col(n) - within(y.col(n), 67.0 / 64), 4);
    }
    drives /= static_cast<double>(window_.rows());
    Matrix gradients = within((drives.transpose() * heard.responses).array(), 4);

    const double averaging = 1 / std::min(power_of_two(count_.experience), 256.0);
    now_.size += averaging * (heard.size - now_.size);
    now_.power += averaging * (heard.power - now_.power);
    now_.chorus += averaging * (y.abs().rowwise().sum().square().mean() - now_.chorus);
    const Array own = sparseness(now_.size, now_.power);
    now_.flat = (own < -1.0 / 256 && Flags::Constant(neurons_, now_.age >= 16)).cast<double>();
    const double apart = std::pow(now_.size.sum(), 2) - now_.size.square().sum() + 1e-30;
    const double shared =
        gaussian_ratio * std::clamp((now_.chorus - now_.power.sum()) / apart - 1, 0.0, 1.0);

    const double ideal = 1.75 / now_.age;
    const double rate = std::min(ideal, 5.0 / 16);
    const Array turning = (ideal / 4 / (own - shared).max(-own).max(0.025)).min(5.0 / 16);
    Matrix changes(neurons_, neurons_);
    for (int n = 0; n < neurons_; ++n) {
      for (int j = 0; j < neurons_; ++j) {
        const double turn =
            std::min((turning[n] + turning[j]) / 2, 2 * std::min(turning[n], turning[j]));
        changes(n, j) = -0.8 * rate * (gradients(n, j) + gradients(j, n)) -
                        2 * turn * (gradients(n, j) - gradients(j, n));
      }
      changes(n, n) = -0.75 * rate * std::min(heard.power[n] - 1, 32.0);
    }
    const auto largest_row = [](const Matrix& matrix) {
      return matrix.cwiseAbs().rowwise().sum().maxCoeff();
    };
    changes /= std::max(largest_row(changes) / 0.75, 1.0);

    const double mending =
        heard.linear ? 1 / std::max(2 * power_of_two(largest_row(gradients) + 1e-9), 4.0) : 0;
    now_.patterns += mending * (drives.transpose() * heard.samples - gradients * now_.patterns) -
                     changes.transpose() * now_.patterns;
    now_.weights += changes * now_.weights;
    return gradients;
  }

  void judge(const Matrix& gradients) {
    const std::uint32_t mature = std::min(128U, oldest_);
    recent_ += (gradients + gradients.transpose() - recent_) / 8;
    const Vector inverse = (recent_.diagonal().array().abs() + 600.0 / 4096).inverse();
    Matrix misfits = inverse.asDiagonal() * recent_.cwiseAbs2() * inverse.asDiagonal();
    const double misfit = std::min((misfits.sum() - misfits.trace()) / neurons_, 4.0);
    if (misfit > usual_misfit_ + 0.5) {
      cut_age(4, 3 * now_.age / 4);
      if (4 * now_.age <= mature) unlock();
    }
    usual_misfit_ += (misfit - usual_misfit_) / 128;
    epoch_ += gradients;
    if (++count_.epoch_length >= std::clamp(now_.age / 4, 16U, 256U)) {
      epoch_.diagonal().setZero();
      const double cosine =
          epoch_.cwiseProduct(last_epoch_).sum() / (epoch_.norm() * last_epoch_.norm() + 1e-30);
      const double by_chance = std::clamp(now_.age / 8192.0, 0.125, 0.5);
      evidence_ = std::max(evidence_ + neurons_ * (neurons_ - 1) * (cosine - by_chance), 0.0);
      last_epoch_ = epoch_;
      epoch_.setZero();
      count_.epoch_length = 0;
      if (evidence_ > 8) {
        evidence_ = 0;
        cut_age(48, 5 * now_.age / 8);
      }
    }
    if (now_.phase != QCORTEX_LOCKED && now_.power.minCoeff() < 0.25) cut_age(0, 64);
    if (now_.age >= mature) now_.phase = QCORTEX_LOCKED;
  }

  void wait() {
    count_.quiet_samples += window_.rows();
    if (now_.age == 0 || 4 * (range_ > 0).count() <= channels_) return;
    const bool unformed =
        (now_.age < 16 || now_.power.minCoeff() < 0.25) && now_.phase == QCORTEX_SETTLING;
    const auto drowned = (range_ >= 64 && 256 * range_ < now_.usual_range).count();
    if (unformed || (count_.listened >= 512 && 2 * drowned > channels_)) {
      if (!unformed && count_.cause < fell) keep(fell);
      now_.age = 0;
      now_.phase = QCORTEX_SETTLING;
      forget_evidence();
      now_.weights = now_.patterns.setZero();
      now_.usual_peak = now_.usual_range.setZero();
      return;
    }
    const Heard heard = hear();
    const double earlier = count_.listened % 256 == 0 ? 0 : 1;
    quiet_size_ = earlier * quiet_size_ + heard.size / 256;
    quiet_power_ = earlier * quiet_power_ + heard.power / 256;
    if (++count_.listened % 256 != 0) return;
    const auto found =
        ((1 - 2 * now_.flat) * sparseness(quiet_size_, quiet_power_) > 1.0 / 128).count();
    count_.convinced = 2 * found > neurons_ ? count_.convinced + 1 : 0;
    if (count_.convinced < 2 && count_.listened < 65536) return;
    count_.soft_windows = count_.listened = count_.convinced = count_.experience = 0;
    if (count_.cause < fell) keep(fell);
    power_ = 1;
    now_.usual_peak = peak_;
    now_.usual_range = range_;
    amplify(std::ldexp(
        1.0, std::max((std::ilogb(neurons_) - std::ilogb(quiet_power_.sum() + 1e-9)) / 2, 0)));
  }

  void amplify(double gain) {
    now_.weights *= gain;
    now_.patterns /= gain;
  }

  void cut_age(std::uint32_t least, std::uint32_t to) {
    now_.age = std::min(now_.age, std::max(least, to));
  }

  void unlock() {
    if (now_.phase != QCORTEX_LOCKED) return;
    now_.phase = QCORTEX_CHANGED;
    ++count_.changes;
  }

  void forget_evidence() {
    recent_ = epoch_ = last_epoch_ = Matrix::Zero(neurons_, neurons_);
    evidence_ = count_.epoch_length = 0;
  }

  void publish() {
    const double unit = 1 << QCORTEX_LIVE_FRACTION;
    const Vector gains = now_.stuck().select(closed() ? unit : 0, Array::Constant(channels_, unit));
    const Vector centres = now_.offset.round();
    const Vector zeros = Vector::Zero(neurons_);
    published_ = {filters_.assign(now_.weights * gains.asDiagonal(), centres, zeros),
                  patterns_.assign(now_.patterns.transpose() / unit, zeros, centres)};
  }

  struct Counts {
    std::uint64_t samples, quiet_samples;
    std::uint32_t changes, experience, epoch_length, soft_windows, listened, convinced;
    Cause cause;
    std::uint32_t windows_back;
  };

  LiveSettings settings_;
  int neurons_;
  int channels_;
  Matrix window_;
  std::uint32_t oldest_;
  Knowledge now_, kept_;
  Array mean_, range_, peak_;  ///< of the last window
  Array quiet_size_, quiet_power_;
  Matrix recent_, epoch_, last_epoch_;
  double evidence_ = 0;
  double usual_misfit_ = 0;
  double power_ = 1;
  Counts count_{};
  Published filters_, patterns_;
  qcortex_live_filters published_{};
};

}  // namespace

std::shared_ptr<Tracker> make_tracker(LiveSettings settings) {
  return std::make_shared<FloatTracker>(settings);
}

}  // namespace qcortex::host::reference
