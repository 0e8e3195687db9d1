#pragma once

#include <array>
#include <optional>
#include <string>

#include "host_tools/model/design.hpp"

namespace qcortex::host {

/// What --bits and --rounding ask of one quantity. Whatever is left out keeps its default.
struct WordLength {
  std::optional<int> bits = {};
  std::optional<int> fraction = {};
  std::optional<Rounding> rounding = {};
};

/// In the order of `quantities`.
using WordLengths = std::array<WordLength, quantities.size()>;

/// The formats of `preset` with `wanted` applied. Where only the bits are given, the binary point
/// goes where it suits that quantity. The result may be unsound: ask `find_fault`.
Formats with_word_lengths(const Settings& preset, const WordLengths& wanted);

}  // namespace qcortex::host
