#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "host_tools/studies/report/sheet.hpp"

namespace qcortex::host {

/// Lines, round pictures and labels on a white ground, for a figure that is wanted both as SVG and
/// as PNG. Pictures lie under lines, and lines under labels. y runs downwards.
class Drawing {
 public:
  using Spot = Eigen::Vector2d;
  using Path = std::vector<Spot>;
  enum class Anchor { start, middle, end };

  Drawing(double width, double height) : size_(width, height) {}

  /// With round ends, so that a path of one spot is a dot. `colour` is 0xRRGGBB.
  void stroke(std::vector<Path> paths, double width, std::uint32_t colour);
  /// The inscribed disc of a square picture of interleaved red, green and blue, from 0 to 1.
  void disc(const Spot& centre, double radius, Rows pixels);
  /// `at` is on the baseline.
  void label(const Spot& at, std::string text, double size, Anchor anchor);
  /// Adds all of `part`, with its top left corner at `corner`.
  void place(Drawing part, const Spot& corner);

  const Spot& size() const { return size_; }
  Svg svg() const;
  /// With `zoom` pixels to a unit.
  Png png(int zoom) const;

  struct Strokes {
    std::vector<Path> paths;
    double width;
    std::uint32_t colour;
  };
  struct Disc {
    Spot centre;
    double radius;
    Rows pixels;
  };
  struct Label {
    Spot at;
    std::string text;
    double size;
    Anchor anchor;
  };

 private:
  Spot size_;
  std::vector<Disc> discs_;
  std::vector<Strokes> strokes_;
  std::vector<Label> labels_;
};

}  // namespace qcortex::host
