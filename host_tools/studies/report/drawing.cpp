#include "host_tools/studies/report/drawing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "host_tools/studies/report/lettering.hpp"
#include "host_tools/studies/report/text.hpp"

namespace qcortex::host {
namespace {

using Eigen::Index;
using Spot = Drawing::Spot;
using Colour = Eigen::RowVector3f;

constexpr std::uint32_t label_colour = 0x202124;

std::string markup(const Drawing::Disc& disc) {
  // The centres of the outer pixels touch the disc. A white frame hides the rest, since editors
  // differ in how they clip.
  const auto side = static_cast<double>(disc.pixels.rows());
  const double half = disc.radius * side / (side - 1);
  const Spot corner = disc.centre.array() - half;
  return fmt::format(
      R"(<image x="{0:.2f}" y="{1:.2f}" width="{2:.2f}" height="{2:.2f}" href="{3}"/>)"
      R"(<path fill="#fff" fill-rule="evenodd" d="M{4:.2f} {5:.2f}h{6:.2f}v{6:.2f}h-{6:.2f}z)"
      R"(M{7:.2f} {8:.2f}a{9} {9} 0 0 0 {10} 0a{9} {9} 0 0 0-{10} 0"/>)",
      corner.x(), corner.y(), 2 * half, picture_of(disc.pixels, 3).data_url(), corner.x() - 1,
      corner.y() - 1, 2 * half + 2, disc.centre.x() - disc.radius, disc.centre.y(), disc.radius,
      2 * disc.radius);
}

std::string markup(const Drawing::Strokes& strokes) {
  std::string data;
  for (const Drawing::Path& path : strokes.paths) {
    for (const Spot& spot : path) {
      data += fmt::format("{}{:.1f} {:.1f}", &spot == path.data() ? 'M' : ' ', spot.x(), spot.y());
    }
    if (path.size() == 1) data += "h0";
  }
  return fmt::format(R"(<path fill="none" stroke="#{:06x}" stroke-width="{:.2f}" )"
                     R"(stroke-linecap="round" stroke-linejoin="round" d="{}"/>)",
                     strokes.colour, strokes.width, data);
}

std::string markup(const Drawing::Label& label) {
  constexpr std::array anchors{"start", "middle", "end"};
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" font-size="{}" text-anchor="{}">{}</text>)",
                     label.at.x(), label.at.y(), label.size,
                     anchors[static_cast<std::size_t>(label.anchor)], escaped(label.text));
}

Drawing::Strokes as_strokes(const Drawing::Label& label) {
  const double height = 0.7 * label.size;
  Lettering lettering(label.text);
  const Spot origin(lettering.width * static_cast<int>(label.anchor) / 2, 0);
  for (Drawing::Path& path : lettering.paths) {
    for (Spot& spot : path) spot = label.at + height * (spot - origin);
  }
  return {std::move(lettering.paths), height / 8, label_colour};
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
    for (const Drawing::Path& path : strokes.paths) {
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

void Drawing::stroke(std::vector<Path> paths, double width, std::uint32_t colour) {
  if (!paths.empty()) strokes_.push_back({std::move(paths), width, colour});
}

void Drawing::disc(const Spot& centre, double radius, Rows pixels) {
  discs_.push_back({centre, radius, std::move(pixels)});
}

void Drawing::label(const Spot& at, std::string text, double size, Anchor anchor) {
  labels_.push_back({at, std::move(text), size, anchor});
}

void Drawing::place(Drawing part, const Spot& corner) {
  for (Disc& each : part.discs_) disc(each.centre + corner, each.radius, std::move(each.pixels));
  for (Strokes& each : part.strokes_) {
    for (Path& path : each.paths) {
      for (Spot& spot : path) spot += corner;
    }
    strokes_.push_back(std::move(each));
  }
  for (Label& each : part.labels_) {
    label(each.at + corner, std::move(each.text), each.size, each.anchor);
  }
}

Svg Drawing::svg() const {
  std::string body;
  for (const Disc& each : discs_) body += markup(each) + '\n';
  for (const Strokes& each : strokes_) body += markup(each) + '\n';
  for (const Label& each : labels_) body += markup(each) + '\n';
  return canvas_of(size_.x(), size_.y(), body);
}

Png Drawing::png(int zoom) const {
  Raster raster(size_, zoom);
  for (const Disc& each : discs_) raster.paint(each);
  for (const Strokes& each : strokes_) raster.paint(each);
  for (const Label& each : labels_) raster.paint(as_strokes(each));
  return picture_of(raster.pixels(), 3);
}

}  // namespace qcortex::host
