#pragma once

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

/// Each row of `fields` as a square tile, scaled on its own so that zero is mid-grey.
/// With `columns` of 0 the sheet is about square.
Png field_sheet(const Matrix& fields, int side, int columns = 0);

struct TitledSheet {
  std::string title;
  Png picture;
};

/// Sheets side by side under their titles, `columns` to a row.
Svg draw_sheets(const std::vector<TitledSheet>& sheets, int columns);

/// For neurons that do not look at images: a row each, blue for negative and red for positive.
Png heat_map(const Matrix& weights);

}  // namespace qcortex::host
