#pragma once

#include <string>
#include <vector>

#include "host_tools/studies/report/axis.hpp"

namespace qcortex::host {

enum class Mark { line, points, line_and_points, bars };

/// A `colour` is an index into a colour-blind-safe palette of eight, or one of these.
inline constexpr int colour_by_order = -1;
inline constexpr int blue = 0;
inline constexpr int red = 1;
inline constexpr int green = 2;
inline constexpr int grey = 7;

/// Points that are not finite, or not positive on a log axis, leave a gap.
/// Whatever has an empty label stays out of the legend.
struct Series {
  void add(double at, double value) {
    x.push_back(at);
    y.push_back(value);
  }

  std::string label{};
  std::vector<double> x{};  ///< for bars, their centres
  std::vector<double> y{};
  Mark mark = Mark::line;
  int colour = colour_by_order;
  bool dashed = false;  ///< and hollow points: float beside fixed, in the same colour
};

/// Shading between two curves, such as the spread over seeds.
struct Band {
  std::vector<double> x{};
  std::vector<double> low{};
  std::vector<double> high{};
  int colour = grey;
};

/// A reference line where `from == to`, else a shaded range. An end may be infinite.
struct Guide {
  std::string label{};
  double from = 0;
  double to = from;
  int colour = grey;
};

struct Plot {
  std::string title{};
  Axis x{};
  Axis y{};
  std::vector<Series> series{};
  std::vector<Band> bands{};
  std::vector<Guide> x_guides{};  ///< upright, at values of x
  std::vector<Guide> y_guides{};
};

/// A complete SVG file.
struct Svg {
  std::string markup;
};

/// SVG elements on a white ground, in the reports' type.
Svg canvas_of(double across, double down, const std::string& elements);

/// Panels side by side, `columns` to a row.
Svg draw_panels(const std::vector<Plot>& panels, int columns = 3);
inline Svg draw(const Plot& plot) { return draw_panels({plot}); }

}  // namespace qcortex::host
