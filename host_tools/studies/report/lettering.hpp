#pragma once

#include <Eigen/Core>
#include <string_view>
#include <vector>

namespace qcortex::host {

/// Text as lines for a pen, so that a picture needs no font. The baseline is at y = 0, y runs
/// downwards, and capitals are 1 high.
struct Lettering {
  /// Lower case becomes small capitals, and what has no shape here a question mark.
  explicit Lettering(std::string_view text);

  std::vector<std::vector<Eigen::Vector2d>> paths;
  double width = 0;
};

}  // namespace qcortex::host
