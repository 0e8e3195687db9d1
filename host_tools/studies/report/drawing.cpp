#include "host_tools/studies/report/drawing.hpp"

#include <fmt/core.h>

#include <array>

#include "host_tools/studies/report/text.hpp"

namespace qcortex::host {
namespace {

using Spot = Drawing::Spot;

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

}  // namespace

void Drawing::place(Drawing part, const Spot& corner) {
  for (Disc& each : part.discs) discs.emplace_back(std::move(each)).centre += corner;
  for (Label& each : part.labels) labels.emplace_back(std::move(each)).at += corner;
  for (Strokes& each : part.strokes) {
    for (Path& path : strokes.emplace_back(std::move(each)).paths) {
      for (Spot& spot : path) spot += corner;
    }
  }
}

Svg Drawing::svg() const {
  std::string body;
  for (const Disc& each : discs) body += markup(each) + '\n';
  for (const Strokes& each : strokes) body += each.paths.empty() ? "" : markup(each) + '\n';
  for (const Label& each : labels) body += markup(each) + '\n';
  return canvas_of(size.x(), size.y(), body);
}

}  // namespace qcortex::host
