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

  bool operator==(const PcaSettings&) const = default;
};

}  // namespace qcortex::host
