#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "host_tools/studies/report/sheet.hpp"

namespace qcortex::host {

/// Lines, round pictures and labels on a white ground, for a figure that is wanted both as SVG and
/// as PNG. Pictures lie under lines, and lines under labels. y runs downwards.
struct Drawing {
  using Spot = Eigen::Vector2d;
  using Path = std::vector<Spot>;
  enum class Anchor { start, middle, end };

  /// The inscribed disc of a square picture of interleaved red, green and blue, from 0 to 1.
  struct Disc {
    Spot centre;
    double radius;
    Rows pixels;
  };
  /// With round ends, so that a path of one spot is a dot.
  struct Strokes {
    std::vector<Path> paths;
    double width;
    std::uint32_t colour;  ///< 0xRRGGBB
  };
  struct Label {
    Spot at;  ///< on the baseline
    std::string text;
    double size;
    Anchor anchor;
  };

  /// Adds all of `part`, with its top left corner at `corner`.
  void place(Drawing part, const Spot& corner);

  Svg svg() const;
  /// With `zoom` pixels to a unit.
  Png png(int zoom) const;

  Spot size;
  std::vector<Disc> discs = {};
  std::vector<Strokes> strokes = {};
  std::vector<Label> labels = {};
};

inline constexpr std::uint32_t ink_colour = 0x202124;

}  // namespace qcortex::host
