#pragma once

#include <cstdint>
#include <optional>

namespace qcortex::host {

/// The most values that a raw sample may have: a patch of 64 x 64.
inline constexpr int most_raw_inputs = 4096;

inline constexpr int paper_side = 30;
inline constexpr std::uint32_t paper_patches = 40'000;

/// Whatever is left out takes the paper's value for images, and keeps everything for signals.
struct PcaSettings {
  std::optional<int> side = {};               ///< 30
  std::optional<double> window = {};          ///< half the side; 0 for none
  std::optional<int> components = {};         ///< 99
  std::optional<int> drop = {};               ///< 1
  std::optional<std::uint64_t> patches = {};  ///< 40,000
  /// In Hz; 0 for none. By default 1 for EEG, and else only what takes off any drift.
  std::optional<double> highpass = {};
  std::optional<double> sample_rate = {};  ///< for `highpass`, in place of the input's own

  /// Colour patches are smaller, which keeps their PCA as quick.
  int side_or_usual(bool colour) const { return side.value_or(colour ? 16 : paper_side); }

  bool operator==(const PcaSettings&) const = default;
};

}  // namespace qcortex::host
