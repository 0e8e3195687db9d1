#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace qcortex::host {

inline constexpr std::uint64_t most_pixels = std::uint64_t{1} << 27;  ///< in one image
inline constexpr std::uint64_t most_channels = std::uint64_t{1} << 14;
inline constexpr std::size_t most_line_bytes = std::size_t{1} << 20;  ///< in a table

/// How to read the inputs. The defaults suit any file that is not ambiguous.
struct InputSettings {
  bool log = false;           ///< take the logarithm of each image's intensity
  std::string columns = {};   ///< such as "2-9,Fz"; empty for every channel
  std::string variable = {};  ///< the array to take from a .mat or .npz file
  bool transpose = false;     ///< a 2-D array has one sample per column
  char decimal = 0;           ///< a table's decimal mark, or 0 to tell from the table
  int skip_lines = 0;         ///< lines to pass over at the top of a table
  bool gaps = false;    ///< NaN and missing values in signals are read as NaN, and not refused
  bool colour = false;  ///< images keep red, green and blue
};

}  // namespace qcortex::host
