#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "qcortex/learner.hpp"
#include "rule/vector.hpp"

namespace qcortex::QCORTEX_KERNEL {

/// The shape of a neuron's responses over many windows, and the Kind of source that it points to.
class Shape {
 public:
  /// How many responses at the start of each window are looked at.
  static constexpr int sampled = 128;

  Kind kind() const { return kind_; }
  const Moments& moments() const { return long_run_; }

  /// `sums` have `fraction` fraction bits. They count for at most 4, so no one patch decides.
  [[gnu::flatten, gnu::noinline]] void listen(const std::int32_t* sums, int count, int fraction) {
    std::uint32_t squares = 0;
    std::uint32_t cubes = 0;
    std::uint32_t fourths = 0;
    sweep(ragged(count), [&](auto p) {
      const auto response =
          saturate_seldom(p, round_shift(read(sums, p), fraction - Moments::fraction), 127);
      const auto square = round_shift(response * response, Moments::fraction);
      add_up(squares, square);
      add_up(cubes, square * response);
      add_up(fourths, square * square);
    });
    window_.count += count;
    window_.squares += squares;
    window_.cubes = static_cast<std::int32_t>(window_.cubes + cubes);
    window_.fourths += fourths;
  }

  void forget_window() { window_ = {}; }

  /// The sums reach back 2^`memory` windows. At 64 windows the largest is just under 2^31.
  void end_window(int memory) {
    long_run_.count += window_.count - (long_run_.count >> memory);
    long_run_.squares += window_.squares - (long_run_.squares >> memory);
    long_run_.cubes = static_cast<std::int32_t>(std::int64_t{long_run_.cubes} + window_.cubes -
                                                (long_run_.cubes >> memory));
    long_run_.fourths += window_.fourths - (long_run_.fourths >> memory);
    forget_window();
  }

  /// The kurtosis, at most 16, less a Gaussian's 3. Nothing until enough has been heard.
  std::optional<std::int16_t> excess(const Settings& settings) const {
    if (long_run_.count < 4 * sampled) return {};
    const std::uint64_t kurtosis = (std::uint64_t{long_run_.fourths} << shape_fraction) *
                                   long_run_.count / (std::uint64_t{power()} * power());
    // Whole white rows give a variance of 1, so what is far short of that lies in the peaks.
    const bool peaks_hide = settings.rows != 0 && settings.contrast_limit == unlimited_contrast &&
                            long_run_.squares < 20 * long_run_.count;
    const std::uint64_t least = peaks_hide ? 4 * one : 0;
    return static_cast<std::int16_t>(std::clamp<std::uint64_t>(kurtosis, least, 16 * one) -
                                     3 * one);
  }

  void choose_kind(std::int32_t excess, const Schedule& schedule, const Settings& settings) {
    const auto cubes = static_cast<std::uint32_t>(long_run_.cubes);
    const std::uint64_t lean = (long_run_.cubes < 0 ? 0 - cubes : cubes) / power();
    // Peaked is above the mild by more than twice the squared skewness, which is `skew` / power.
    const std::uint64_t skew = lean * lean * long_run_.count
                               << (shape_fraction - Moments::fraction);
    const std::int32_t above = excess - schedule.mild_below(settings);
    const bool peaked = above > 0 && skew < std::uint64_t{power()} * ((above + 1U) / 2);
    kind_ = excess < schedule.flat_below(kind_ == Kind::flat) ? Kind::flat
            : peaked                                          ? Kind::sparse
                                                              : Kind::mild;
  }

  bool transfer(Archive& archive) {
    const bool sound = archive.fields(kind_, window_, long_run_) && kind_ <= Kind::mild;
    if (archive.version == 1) window_ = long_run_ = {};  // it had other sums
    return sound;
  }

 private:
  static constexpr std::uint64_t one = 1 << shape_fraction;

  std::uint32_t power() const { return std::max<std::uint32_t>(long_run_.squares, 1); }

  Moments window_{};
  Moments long_run_{};
  Kind kind_ = Kind::sparse;
};

}  // namespace qcortex::QCORTEX_KERNEL
