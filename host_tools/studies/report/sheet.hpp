#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "host_tools/studies/report/plot.hpp"
#include "host_tools/support/matrix.hpp"

namespace qcortex::host {

/// A complete PNG file.
struct Png {
  std::string bytes;

  /// The picture as a URL, for embedding.
  std::string data_url() const;
};

/// `pixels` run from 0 to 1, and are grey or, with 3 `bands`, interleaved red, green and blue.
Png picture_of(const Rows& pixels, int bands);

/// Each row over its largest magnitude. A row with nothing to show becomes 0.
Matrix scaled_to_peaks(const Matrix& rows);

/// The colours of -1, 0 and 1, as 0xRRGGBB.
inline constexpr std::uint32_t negative_colour = 0x2166ac;
inline constexpr std::uint32_t zero_colour = 0xf7f7f7;
inline constexpr std::uint32_t positive_colour = 0xb2182b;

/// Three bands for each value.
Rows blue_to_red(const Matrix& values);

/// How many of `count` square tiles go in a row of a sheet that is about square.
int square_columns(Eigen::Index count);

/// Smaller pictures are magnified, so that viewers do not blur them.
inline constexpr int screen_size = 360;

/// Each row of `fields` as a square tile, scaled on its own so that zero is mid-grey. A row has one
/// value for each pixel, or red, green and blue. With `columns` of 0 the sheet is about square.
Png field_sheet(const Matrix& fields, int side, int columns = 0, int size = screen_size);

/// The same as an SVG file, for print.
Svg field_sheet_svg(const Matrix& fields, int side, int columns, int size);

struct TitledSheet {
  std::string title;
  Png picture;
};

/// Sheets side by side under their titles, `columns` to a row.
Svg draw_sheets(const std::vector<TitledSheet>& sheets, int columns);

/// For neurons that do not look at images: a row each, blue for negative and red for positive.
Png heat_map(const Matrix& weights);

}  // namespace qcortex::host
