// A Drawing as pixels. Its labels become lines for a pen, so that it needs no font.

#include <algorithm>
#include <cmath>
#include <map>
#include <sstream>

#include "host_tools/studies/report/drawing.hpp"

namespace qcortex::host {
namespace {

using Eigen::Index;
using Spot = Drawing::Spot;
using Path = Drawing::Path;
using Colour = Eigen::RowVector3f;

/// Each word is a path of digits, x and y in turn, on a grid that is 8 high and counts upwards.
/// After a "~" its corners are rounded.
// clang-format off
const std::map<char, std::string> shapes{
    {'0', "~38080030 ~38686030"}, {'1', "163830"}, {'2', "~0618585400 0050"},
    {'3', "~0718585524 ~2454501001"}, {'4', "40480262"}, {'5', "581805 ~052655501001"},
    {'6', "~4808040030 ~3060651502"}, {'7', "085820"}, {'8', "~34141838 ~38585434 ~34040030 ~30606434"},
    {'9', "~2060646838 ~3808035366"},
    {'A', "003860 1353"}, {'B', "0008 ~08585404 ~04646000"}, {'C', "~675808005061"},
    {'D', "0008 ~08686000"}, {'E', "58080050 0444"}, {'F', "580800 0444"},
    {'G', "~6758080060 606434"}, {'H', "0008 6068 0464"}, {'I', "0008"}, {'J', "~48400002"},
    {'K', "0008 5803 2560"}, {'L', "080050"}, {'M', "0008317870"}, {'N', "00086068"},
    {'O', "~38080030 ~38686030"}, {'P', "0008 ~08686303"}, {'Q', "~38080030 ~38686030 4270"},
    {'R', "0008 ~08686404 3460"}, {'S', "~574808054463601001"}, {'T', "0868 3830"},
    {'U', "~08006068"}, {'V', "083068"}, {'W', "0820486088"}, {'X', "0068 0860"},
    {'Y', "083468 3430"}, {'Z', "08680060"},
    {'.', "00"}, {'-', "0333"}, {'_', "0050"}, {'/', "0048"}, {' ', ""}, {'(', "~29060220"},
    {')', "~09262200"}, {'%', "1068 ~18080515 ~18282515 ~63535060 ~63737060"},
    {'?', "~0718585523 2322 20"}};
// clang-format on

/// Chaikin's corner cutting.
Path rounded(Path path) {
  for (int round = 0; round < 3; ++round) {
    Path finer{path.front()};
    for (std::size_t i = 1; i < path.size(); ++i) {
      if (i > 1) finer.emplace_back(0.75 * path[i - 1] + 0.25 * path[i]);
      if (i + 1 < path.size()) finer.emplace_back(0.25 * path[i - 1] + 0.75 * path[i]);
    }
    finer.push_back(path.back());
    path = std::move(finer);
  }
  return path;
}

/// Lower case becomes small capitals, and what has no shape here a question mark.
Drawing::Strokes lettering(const Drawing::Label& label) {
  std::vector<Path> paths;
  double width = 0;  // where capitals are 1 high
  for (const char letter : label.text) {
    if ((letter & 0xc0) == 0x80) continue;  // the rest of a UTF-8 character
    const bool small = letter >= 'a' && letter <= 'z';
    const auto shape = shapes.find(small ? static_cast<char>(letter - 'a' + 'A') : letter);
    const double unit = (small ? 0.75 : 1.0) / 8;
    const double left = width;
    std::istringstream words(shape == shapes.end() ? shapes.at('?') : shape->second);
    for (std::string word; words >> word;) {
      const bool curved = word.front() == '~';
      Path path;
      for (std::size_t i = curved ? 1 : 0; i + 1 < word.size(); i += 2) {
        path.emplace_back(left + unit * (word[i] - '0'), -unit * (word[i + 1] - '0'));
        width = std::max(width, path.back().x());
      }
      paths.push_back(curved ? rounded(path) : path);
    }
    width += letter == ' ' ? 0.4 : 0.25;
  }
  const double height = 0.7 * label.size;
  const Spot origin(width * static_cast<int>(label.anchor) / 2, 0);
  for (Path& path : paths) {
    for (Spot& spot : path) spot = label.at + height * (spot - origin);
  }
  return {std::move(paths), height / 8, ink_colour};
}

class Raster {
 public:
  Raster(const Spot& size, int zoom)
      : zoom_(zoom),
        pixels_(Rows::Ones(std::lround(size.y() * zoom), 3 * std::lround(size.x() * zoom))) {}

  void paint(const Drawing::Disc& disc) {
    const auto last = static_cast<double>(disc.pixels.rows() - 1);
    paint_near(disc.centre, disc.centre, disc.radius, [&](const Spot& spot) -> Colour {
      const Eigen::Array2d place =
          (((spot - disc.centre).array() / disc.radius + 1) / 2 * last).max(0).min(last - 1e-6);
      const auto column = static_cast<Index>(place.x());
      const auto row = static_cast<Index>(place.y());
      const Eigen::Array2f part = (place - place.floor()).cast<float>();
      const auto along = [&](Index line) -> Colour {
        return (1 - part.x()) * disc.pixels.block<1, 3>(line, 3 * column) +
               part.x() * disc.pixels.block<1, 3>(line, 3 * column + 3);
      };
      return (1 - part.y()) * along(row) + part.y() * along(row + 1);
    });
  }

  void paint(const Drawing::Strokes& strokes) {
    const auto band = [&](int shift) { return static_cast<float>(strokes.colour >> shift & 255); };
    const auto colour = [&](const Spot&) -> Colour {
      return Colour(band(16), band(8), band(0)) / 255;
    };
    for (const Path& path : strokes.paths) {
      for (std::size_t i = path.size() == 1 ? 0 : 1; i < path.size(); ++i) {
        paint_near(path[i == 0 ? 0 : i - 1], path[i], strokes.width / 2, colour);
      }
    }
  }

  const Rows& pixels() const { return pixels_; }

 private:
  /// Paints all that is within `radius` of a straight line, with a soft edge.
  template <class ColourAt>
  void paint_near(const Spot& from, const Spot& to, double radius, ColourAt colour_at) {
    const Eigen::Array2d size(pixels_.cols() / 3, pixels_.rows());
    const Eigen::Array2i first =
        ((from.cwiseMin(to).array() - radius) * zoom_ - 1).max(0).cast<int>();
    const Eigen::Array2i end =
        ((from.cwiseMax(to).array() + radius) * zoom_ + 2).min(size).cast<int>();
    const Spot line = to - from;
    for (Index y = first.y(); y < end.y(); ++y) {
      for (Index x = first.x(); x < end.x(); ++x) {
        const Spot spot = (Spot(x, y).array() + 0.5) / zoom_;
        const double share = (spot - from).dot(line) / std::max(line.squaredNorm(), 1e-12);
        const double distance = (spot - from - std::clamp(share, 0.0, 1.0) * line).norm();
        const auto cover = static_cast<float>(std::min((radius - distance) * zoom_ + 0.5, 1.0));
        if (cover <= 0) continue;
        auto pixel = pixels_.block<1, 3>(y, 3 * x);
        pixel += cover * (colour_at(spot) - pixel);
      }
    }
  }

  int zoom_;
  Rows pixels_;
};

}  // namespace

Png Drawing::png(int zoom) const {
  Raster raster(size, zoom);
  for (const Disc& each : discs) raster.paint(each);
  for (const Strokes& each : strokes) raster.paint(each);
  for (const Label& each : labels) raster.paint(lettering(each));
  return picture_of(raster.pixels(), 3);
}

}  // namespace qcortex::host
