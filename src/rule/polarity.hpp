#pragma once

#include <cstdint>

#include "qcortex/archive.hpp"
#include "rule/vector.hpp"

namespace qcortex::QCORTEX_KERNEL {

/// Whether a neuron climbs its objective or descends it. One whose responses are flatter than a
/// Gaussian (mains hum) must descend to find its source. The test is <|a|>^2 / <a^2> > 2 / pi,
/// over about 64 windows, since a single window of speech can look flat too.
class Polarity {
 public:
  /// How many responses at the start of each window are looked at.
  static constexpr int sampled = 128;

  int value() const { return flat_ ? -1 : 1; }

  void listen(const std::int16_t* responses, int count) {
    std::uint32_t sizes = 0;
    std::int64_t squares = 0;
    sweep(ragged(count), [&](auto p) {
      const auto response = read(responses, p);
      add_up(sizes, magnitude(response));
      add_products(squares, response, response);
    });
    window_.count += count;
    window_.sizes += sizes;
    window_.squares += squares;
  }

  void forget_window() { window_ = {}; }

  /// The sums stay under 2^13, 2^28 and 2^43, so both sides of the test fit in 64 bits.
  void end_window(int inputs) {
    constexpr int memory = 6;
    constexpr std::uint32_t enough = 16 * sampled;
    long_run_.count += window_.count - (long_run_.count >> memory);
    long_run_.sizes += window_.sizes - (long_run_.sizes >> memory);
    long_run_.squares += window_.squares - (long_run_.squares >> memory);
    forget_window();
    // 163 / 256 is 2 / pi. Many inputs need a margin: the contrast limit flattens their responses.
    const std::uint64_t gaussian = inputs <= 48 ? 163 : 166;
    flat_ = long_run_.count >= enough && 256 * std::uint64_t{long_run_.sizes} * long_run_.sizes >
                                             gaussian * long_run_.squares * long_run_.count;
  }

  bool transfer(Archive& archive) {
    return archive.flag(flat_) && archive.fields(window_, long_run_);
  }

 private:
  struct Sums {
    std::uint32_t count;
    std::uint32_t sizes;
    std::uint64_t squares;
  };

  Sums window_{};
  Sums long_run_{};
  bool flat_ = false;
};

}  // namespace qcortex::QCORTEX_KERNEL
