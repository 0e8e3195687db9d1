#include "host_tools/studies/show/patterns.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "host_tools/numerics/linalg/product.hpp"
#include "host_tools/studies/report/text.hpp"

namespace qcortex::host {
namespace {

using Eigen::Index;
using Path = Drawing::Path;
using Spot = Drawing::Spot;

constexpr double tile_side = 120;
constexpr int map_side = 36;  // pixels, between which viewers interpolate
constexpr double map_radius = 51;
const Spot map_centre(60, 63);

/// Where `map` crosses `level`, cell by cell, within its disc of radius 1.
void add_contour(const Matrix& map, double level, std::vector<Path>& paths) {
  constexpr std::array<std::array<Index, 2>, 5> around{{{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}}};
  for (Index y = 0; y + 1 < map.rows(); ++y) {
    for (Index x = 0; x + 1 < map.cols(); ++x) {
      Path crossings;
      for (std::size_t edge = 0; edge < 4; ++edge) {
        const auto [x1, y1] = around[edge];
        const auto [x2, y2] = around[edge + 1];
        const double from = map(y + y1, x + x1) - level;
        const double to = map(y + y2, x + x2) - level;
        if ((from < 0) == (to < 0)) continue;
        const Spot cell = Spot(x + x1, y + y1) + from / (from - to) * Spot(x2 - x1, y2 - y1);
        crossings.emplace_back(cell.array() * 2 / (map_side - 1) - 1);
      }
      for (std::size_t i = 0; i < crossings.size(); i += 2) {
        if (std::max(crossings[i].norm(), crossings[i + 1].norm()) > 1) continue;
        paths.push_back(
            {map_centre + map_radius * crossings[i], map_centre + map_radius * crossings[i + 1]});
      }
    }
  }
}

/// The outline, the nose, the ears and the electrodes.
std::vector<Drawing::Strokes> draw_head(const Scalp& scalp) {
  const double reach = scalp.reach();
  const auto at = [&](double x, double y) -> Spot {
    return map_centre + map_radius / reach * Spot(x, -y);
  };
  const auto arc = [&](double x, double across, double down, double turn, int steps) {
    Path path;
    for (int step = -steps; step <= steps; ++step) {
      const double angle = turn * std::numbers::pi * step / steps;
      path.push_back(at(x + across * std::cos(angle), down * std::sin(angle)));
    }
    return path;
  };
  const std::vector<Path> outline{arc(0, 1, 1, 1, 30),
                                  {at(-0.15, 0.99), at(0, 1.16), at(0.15, 0.99)},
                                  arc(0.985, 0.11, 0.19, 0.5, 4),
                                  arc(-0.985, -0.11, 0.19, 0.5, 4)};
  std::vector<Path> electrodes;
  for (const auto& place : scalp.places) {
    if (place && place->norm() < reach) electrodes.push_back({at(place->x(), place->y())});
  }
  return {{outline, 1.2, ink_colour}, {electrodes, electrodes.size() > 80 ? 1 : 1.7, ink_colour}};
}

/// `map` is 1 at the strongest channel.
Drawing draw_map(const Matrix& map, const Scalp& scalp) {
  Drawing::Strokes contours{{}, 0.35, 0x555555};
  for (const double level : {-0.8, -0.5, -0.2, 0.2, 0.5, 0.8})
    add_contour(map, level, contours.paths);
  Drawing tile{
      {tile_side, tile_side}, {{map_centre, map_radius, blue_to_red(map)}}, draw_head(scalp)};
  tile.strokes.insert(tile.strokes.begin(), std::move(contours));
  return tile;
}

/// The channels run downwards, by name where there is room.
Drawing draw_bars(const Vector& pattern, const std::vector<std::string>& channels) {
  constexpr double margin = 6;
  const auto count = static_cast<double>(pattern.size());
  const double pitch = std::min((tile_side - 2 * margin) / count, 18.0);
  const bool named = pitch >= 6.5;
  const double left = named ? 48 : margin;
  const double zero = (left + tile_side - margin) / 2;
  const double top = (tile_side - pitch * count) / 2;
  const double width = std::clamp(0.6 * pitch, 0.5, 4.0);
  Drawing tile{.size = {tile_side, tile_side},
               .strokes = {{{}, width, negative_colour},
                           {{}, width, positive_colour},
                           {{{{zero, top}, {zero, top + pitch * count}}}, 0.7, ink_colour}}};
  for (Index channel = 0; channel < pattern.size(); ++channel) {
    const double y = top + pitch * (static_cast<double>(channel) + 0.5);
    tile.strokes[pattern[channel] < 0 ? 0 : 1].paths.push_back(
        {{zero, y}, {zero + (zero - left) * pattern[channel], y}});
    if (!named) continue;
    const double size = std::min(pitch, 9.0);
    tile.labels.push_back(
        {{left - 5, y + 0.35 * size}, shortened(channels[channel], 8), size, Drawing::Anchor::end});
  }
  return tile;
}

}  // namespace

std::vector<Drawing> draw_patterns(const Matrix& patterns, const std::vector<std::string>& channels,
                                   const std::optional<Scalp>& scalp) {
  const Matrix scaled = scaled_to_peaks(patterns);
  std::vector<Drawing> tiles;
  if (!scalp) {
    for (const auto pattern : scaled.rowwise()) tiles.push_back(draw_bars(pattern, channels));
    return tiles;
  }
  const Matrix maps = product(scaled, scalp->interpolation(map_side));
  for (const auto map : maps.rowwise()) {
    tiles.push_back(draw_map(map.reshaped<Eigen::RowMajor>(map_side, map_side), *scalp));
  }
  return tiles;
}

Drawing tile_sheet(std::vector<Drawing> tiles, const std::vector<std::string>& captions,
                   int columns) {
  const int count = static_cast<int>(tiles.size());
  if (columns <= 0) columns = static_cast<int>(std::ceil(std::sqrt(1.8 * count)));
  columns = std::min(columns, count);
  const int rows = (count + columns - 1) / columns;
  const Spot pitch = tiles.front().size + Spot(4, 20);
  Drawing sheet{{columns * pitch.x(), rows * pitch.y()}};
  for (int i = 0; i < count; ++i) {
    const Spot corner =
        pitch.cwiseProduct(Eigen::Vector2i(i % columns, i / columns).cast<double>());
    sheet.place(std::move(tiles[i]), corner + Spot(2, 0));
    sheet.labels.push_back(
        {corner + Spot(pitch.x() / 2, pitch.y() - 9), captions[i], 12, Drawing::Anchor::middle});
  }
  return sheet;
}

}  // namespace qcortex::host
