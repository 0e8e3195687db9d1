#include "host_tools/studies/report/plot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <set>
#include <stdexcept>

#include "host_tools/studies/report/text.hpp"

namespace qcortex::host {
namespace {

constexpr double panel_width = 460;
constexpr double left = 68;
constexpr double top = 32;
constexpr double width = panel_width - left - 20;
constexpr double height = 230;
constexpr double legend_top = top + height + 60;
constexpr double legend_pitch = 18;
constexpr double letter_width = 6.8;  // generous, as the viewer chooses the font

/// Okabe and Ito's palette, with grey in place of yellow.
const char* ink(int colour) {
  static constexpr std::array palette = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                         "#e69f00", "#56b4e9", "#000000", "#777777"};
  return palette[static_cast<std::size_t>(colour) % palette.size()];
}

std::string stroke(double x1, double y1, double x2, double y2, std::string_view style) {
  return fmt::format("<path d=\"M{:.1f} {:.1f}L{:.1f} {:.1f}\" {}/>\n", x1, y1, x2, y2, style);
}

std::string box(double x1, double y1, double x2, double y2, std::string_view style) {
  return fmt::format("<rect x=\"{:.1f}\" y=\"{:.1f}\" width=\"{:.1f}\" height=\"{:.1f}\" {}/>\n",
                     std::min(x1, x2), std::min(y1, y2), std::abs(x2 - x1), std::abs(y2 - y1),
                     style);
}

std::string words(double x, double y, std::string_view text, std::string_view anchor,
                  std::string_view style = "") {
  return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" text-anchor=\"{}\" {}>{}</text>\n", x, y,
                     anchor, style, escaped(text));
}

std::string pen(int colour, bool dashed, double thickness = 1.8) {
  return fmt::format(R"(fill="none" stroke="{}" stroke-width="{}" stroke-linejoin="round"{})",
                     ink(colour), thickness, dashed ? R"( stroke-dasharray="6 4")" : "");
}

std::string wash(int colour, double opacity) {
  return fmt::format(R"(fill="{}" fill-opacity="{}")", ink(colour), opacity);
}

std::string dot(double x, double y, int colour, bool hollow) {
  return fmt::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"2.8\" stroke=\"{}\" fill=\"{}\"/>\n",
                     x, y, ink(colour), hollow ? "none" : ink(colour));
}

/// Where a series' bars begin and end along x: they nearly fill the smallest gap between them.
std::vector<std::array<double, 2>> bar_edges(const Series& series, Scale scale) {
  const bool linear = scale == Scale::linear;
  std::set<double> centres;
  for (const double x : series.x) {
    if (const double centre = linear ? x : std::log(x); std::isfinite(centre))
      centres.insert(centre);
  }
  std::vector<double> gaps;
  std::adjacent_difference(centres.begin(), centres.end(), std::back_inserter(gaps));
  const double half =
      0.45 * (gaps.size() < 2 ? 1 : *std::min_element(gaps.begin() + 1, gaps.end()));
  std::vector<std::array<double, 2>> edges(series.x.size());
  std::ranges::transform(series.x, edges.begin(), [=](double x) {
    return linear ? std::array{x - half, x + half}
                  : std::array{x / std::exp(half), x * std::exp(half)};
  });
  return edges;
}

void append(std::vector<double>& all, const std::vector<double>& more, std::size_t expected) {
  if (more.size() != expected) throw std::logic_error("a plot needs one y for each x");
  all.insert(all.end(), more.begin(), more.end());
}

FittedAxis fit_x(const Plot& plot) {
  std::vector<double> values;
  for (const Series& series : plot.series) {
    append(values, series.x, series.y.size());
    if (series.mark != Mark::bars) continue;
    for (const auto& [from, to] : bar_edges(series, plot.x.scale)) append(values, {from, to}, 2);
  }
  for (const Band& band : plot.bands) append(values, band.x, band.low.size());
  for (const Guide& guide : plot.x_guides) append(values, {guide.from, guide.to}, 2);
  return {plot.x, values};
}

FittedAxis fit_y(const Plot& plot) {
  std::vector<double> values;
  for (const Series& series : plot.series) {
    append(values, series.y, series.x.size());
    if (series.mark == Mark::bars) values.push_back(0);
  }
  for (const Band& band : plot.bands) {
    append(values, band.low, band.x.size());
    append(values, band.high, band.x.size());
  }
  for (const Guide& guide : plot.y_guides) append(values, {guide.from, guide.to}, 2);
  return {plot.y, values};
}

/// One plot, with its legend underneath, where it cannot cover data.
class Panel {
 public:
  explicit Panel(const Plot& plot) : x_(fit_x(plot)), y_(fit_y(plot)) {
    add_axes(plot);
    int order = 0;
    for (const Guide& guide : plot.x_guides) add_guide(guide, true);
    for (const Guide& guide : plot.y_guides) add_guide(guide, false);
    for (const Band& band : plot.bands) add_band(band);
    for (const Series& series : plot.series) {
      const int colour = series.colour == colour_by_order ? order++ : series.colour;
      if (series.mark == Mark::bars) {
        add_bars(series, colour, plot.x.scale);
      } else {
        add_curve(series, colour);
      }
    }
  }

  double bottom() const { return legend_y_ + (listed_.empty() ? -8 : 12); }

  /// The inner viewport clips the data, with a little room for points on its edge.
  std::string markup() const {
    return fmt::format(
        "{0}<svg x=\"{1}\" y=\"{2}\" width=\"{3}\" height=\"{4}\" viewBox=\"{1} {2} {3} {4}\">\n"
        "{5}</svg>\n",
        frame_, left - 3, top - 3, width + 6, height + 6, data_);
  }

 private:
  double across(double x) const { return left + width * x_.share(x); }
  double down(double y) const { return top + height * (1 - y_.share(y)); }

  // NaN comes from a negative value on a log axis, which lies past the low end.
  double across_within(double x) const {
    return std::fmin(std::fmax(across(x), left), left + width);
  }
  double down_within(double y) const { return std::fmax(std::fmin(down(y), top + height), top); }

  void add_axes(const Plot& plot) {
    constexpr const char* grid = R"(stroke="#e8eaed")";
    constexpr const char* faint = R"(fill="#555" font-size="11")";
    for (const Tick& tick : x_.ticks()) {
      const double x = across(tick.value);
      frame_ += stroke(x, top, x, top + height, grid);
      frame_ += words(x, top + height + 16, tick.label, "middle", faint);
    }
    for (const Tick& tick : y_.ticks()) {
      const double y = down(tick.value);
      frame_ += stroke(left, y, left + width, y, grid);
      frame_ += words(left - 6, y + 4, tick.label, "end", faint);
    }
    frame_ += box(left, top, left + width, top + height, R"(fill="none" stroke="#9aa0a6")");
    frame_ +=
        words(left + width / 2, 20, plot.title, "middle", R"(font-weight="600" font-size="13")");
    frame_ += words(left + width / 2, top + height + 36, plot.x.label, "middle");
    frame_ += words(-top - height / 2, 16, plot.y.label, "middle", "transform=\"rotate(-90)\"");
  }

  /// `sample` is drawn about y = 0, from x = 0 to 22.
  void add_to_legend(const std::string& label, const std::string& sample) {
    if (label.empty() || !listed_.insert(label).second) return;
    const double length = 28 + letter_width * character_count(label);
    if (legend_x_ > left && legend_x_ + length > panel_width) {
      legend_x_ = left;
      legend_y_ += legend_pitch;
    }
    frame_ += fmt::format("<g transform=\"translate({:.1f} {:.1f})\">{}{}</g>\n", legend_x_,
                          legend_y_, sample, words(28, 4, label, "start"));
    legend_x_ += length + 12;
  }

  void add_guide(const Guide& guide, bool upright) {
    if (std::isnan(guide.from) || std::isnan(guide.to)) return;
    const double x1 = upright ? across_within(guide.from) : left;
    const double x2 = upright ? across_within(guide.to) : left + width;
    const double y1 = upright ? top : down_within(guide.from);
    const double y2 = upright ? top + height : down_within(guide.to);
    const bool line = guide.from == guide.to;
    const double share = (upright ? x_ : y_).share(guide.from);
    if (line && !(share >= 0 && share <= 1)) return;
    const auto shape = line ? stroke : box;
    const std::string style = line ? pen(guide.colour, true, 1.1) : wash(guide.colour, 0.14);
    data_ += shape(x1, y1, x2, y2, style);
    add_to_legend(guide.label, shape(0, line ? 0 : -6, 22, line ? 0 : 6, style));
  }

  void add_band(const Band& band) {
    std::string upper;
    std::string lower;
    for (std::size_t i = 0; i < band.x.size(); ++i) {
      const double x = across(band.x[i]);
      if (!std::isfinite(x + band.low[i] + band.high[i])) continue;
      upper += fmt::format("{:.1f},{:.1f} ", x, down_within(band.high[i]));
      lower.insert(0, fmt::format("{:.1f},{:.1f} ", x, down_within(band.low[i])));
    }
    data_ += fmt::format("<polygon points=\"{}{}\" {}/>\n", upper, lower, wash(band.colour, 0.22));
  }

  void add_bars(const Series& series, int colour, Scale scale) {
    const std::string style = wash(colour, 0.7);
    const auto edges = bar_edges(series, scale);
    for (std::size_t i = 0; i < edges.size(); ++i) {
      if (!std::isfinite(across(series.x[i]) + down(series.y[i]))) continue;
      data_ += box(across(edges[i][0]), down_within(0), across(edges[i][1]),
                   down_within(series.y[i]), style);
    }
    add_to_legend(series.label, box(0, -6, 22, 6, style));
  }

  void add_curve(const Series& series, int colour) {
    const bool joined = series.mark != Mark::points;
    const bool dotted = series.mark != Mark::line;
    const auto placed = [&](std::size_t i) {
      return i < series.x.size() && std::isfinite(across(series.x[i]) + down(series.y[i]));
    };
    std::string path;
    for (std::size_t i = 0; i < series.x.size(); ++i) {
      if (!placed(i)) continue;
      const double x = across(series.x[i]);
      const double y = down(series.y[i]);
      const bool continues = i > 0 && placed(i - 1);
      path += fmt::format("{}{:.1f} {:.1f}", continues ? 'L' : 'M', x, y);
      if (dotted || !(continues || placed(i + 1))) data_ += dot(x, y, colour, series.dashed);
    }
    const std::string style = pen(colour, series.dashed);
    if (joined) data_ += fmt::format("<path d=\"{}\" {}/>\n", path, style);
    add_to_legend(series.label, (joined ? stroke(0, 0, 22, 0, style) : "") +
                                    (dotted ? dot(11, 0, colour, series.dashed) : ""));
  }

  FittedAxis x_;
  FittedAxis y_;
  std::string frame_;
  std::string data_;
  std::set<std::string> listed_;
  double legend_x_ = left;
  double legend_y_ = legend_top;
};

}  // namespace

Svg canvas_of(double across, double down, const std::string& elements) {
  return {fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" "
      "viewBox=\"0 0 {0} {1}\" font-family=\"Helvetica, Arial, sans-serif\" font-size=\"12\" "
      "fill=\"#202124\">\n{2}{3}</svg>\n",
      across, down, box(0, 0, across, down, R"(fill="#fff")"), elements)};
}

Svg draw_panels(const std::vector<Plot>& panels, int columns) {
  const std::size_t across =
      std::max<std::size_t>(1, std::min<std::size_t>(columns, panels.size()));
  std::string body;
  double row_top = 0;
  double bottom = 0;
  for (std::size_t i = 0; i < panels.size(); ++i) {
    if (i % across == 0) row_top = bottom;
    const Panel panel(panels[i]);
    body += fmt::format("<g transform=\"translate({} {})\">\n{}</g>\n", i % across * panel_width,
                        row_top, panel.markup());
    bottom = std::max(bottom, row_top + panel.bottom());
  }
  return canvas_of(across * panel_width, bottom, body);
}

}  // namespace qcortex::host
