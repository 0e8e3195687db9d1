#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host_tools/numerics/sources/scalp.hpp"
#include "host_tools/studies/report/drawing.hpp"

namespace qcortex::host {

/// Each row of `patterns` as a scalp map, or without a `scalp` as a bar for each of `channels`.
/// Each is scaled on its own, blue for negative and red for positive.
std::vector<Drawing> draw_patterns(const Matrix& patterns, const std::vector<std::string>& channels,
                                   const std::optional<Scalp>& scalp);

/// `tiles` of one size in rows, each over its caption. With `columns` of 0 the sheet is a little
/// wider than it is high.
Drawing tile_sheet(std::vector<Drawing> tiles, const std::vector<std::string>& captions,
                   int columns = 0);

}  // namespace qcortex::host
