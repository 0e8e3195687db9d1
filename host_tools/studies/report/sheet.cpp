#include "host_tools/studies/report/sheet.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "host_tools/io/writers/pictures.hpp"
#include "host_tools/studies/report/text.hpp"

namespace qcortex::host {
namespace {

using Eigen::Index;

/// By the largest whole factor that keeps it within `size`, if there is one.
Rows magnified(const Rows& pixels, Index bands, Index size) {
  const Index zoom = std::max<Index>(1, size / std::max(pixels.rows(), pixels.cols() / bands));
  return Rows::NullaryExpr(pixels.rows() * zoom, pixels.cols() * zoom, [&](Index y, Index x) {
    return pixels(y / zoom, x / bands / zoom * bands + x % bands);
  });
}

int bands_of(const Matrix& fields, int side) {
  const Index pixels = Index{side} * side;
  if (fields.cols() != pixels && fields.cols() != 3 * pixels) {
    throw std::logic_error("a field needs side x side pixels");
  }
  return static_cast<int>(fields.cols() / pixels);
}

Rows tiled(const Matrix& fields, Index side, Index bands, Index columns) {
  const Index count = fields.rows();
  columns = columns > 0 ? std::min(columns, count) : square_columns(count);
  const Index gap = side < 20 ? 1 : 2;
  const Index pitch = side + gap;
  Rows sheet =
      Rows::Ones((count + columns - 1) / columns * pitch - gap, (columns * pitch - gap) * bands);
  const Rows levels = ((128 + 127 * scaled_to_peaks(fields).array()) / 255).cast<float>();
  for (Index tile = 0; tile < count; ++tile) {
    sheet.block(tile / columns * pitch, tile % columns * pitch * bands, side, side * bands) =
        RowsView(levels.row(tile).data(), side, side * bands);
  }
  return sheet;
}

}  // namespace

std::string Png::data_url() const { return "data:image/png;base64," + base64(bytes); }

Png picture_of(const Rows& pixels, int bands) { return {encode_png(pixels, bands, 8)}; }

Matrix scaled_to_peaks(const Matrix& rows) {
  const Matrix scaled = rows.array().colwise() / rows.array().abs().rowwise().maxCoeff();
  return scaled.array().isFinite().select(scaled, 0);
}

Rows blue_to_red(const Matrix& values) {
  return Rows::NullaryExpr(values.rows(), 3 * values.cols(), [&](Index y, Index x) {
    const auto band = [&](std::uint32_t colour) {
      return (colour >> (16 - x % 3 * 8) & 255) / 255.0;
    };
    const double value = values(y, x / 3);
    return static_cast<float>(std::lerp(band(zero_colour),
                                        band(value < 0 ? negative_colour : positive_colour),
                                        std::min(std::abs(value), 1.0)));
  });
}

int square_columns(Index count) { return static_cast<int>(std::ceil(std::sqrt(count))); }

Png field_sheet(const Matrix& fields, int side, int columns, int size) {
  const int bands = bands_of(fields, side);
  return picture_of(magnified(tiled(fields, side, bands, columns), bands, size), bands);
}

Svg field_sheet_svg(const Matrix& fields, int side, int columns, int size) {
  const int bands = bands_of(fields, side);
  const Rows pixels = magnified(tiled(fields, side, bands, columns), bands, size);
  // At 96 units to the inch, that is 288 pixels.
  const double width = static_cast<double>(pixels.cols()) / bands / 3;
  const double height = static_cast<double>(pixels.rows()) / 3;
  return canvas_of(width, height,
                   fmt::format("<image width=\"{}\" height=\"{}\" href=\"{}\"/>\n", width, height,
                               picture_of(pixels, bands).data_url()));
}

Svg draw_sheets(const std::vector<TitledSheet>& sheets, int columns) {
  constexpr int size = 318;  // ten tiles of 30 pixels, unscaled
  constexpr int title_height = 28;
  constexpr int across = size + 14;
  constexpr int down = size + title_height + 8;
  const int count = static_cast<int>(sheets.size());
  std::string body;
  for (int i = 0; i < count; ++i) {
    const int x = i % columns * across + 7;
    const int y = i / columns * down + title_height;
    body += fmt::format(
        "<text x=\"{0}\" y=\"{1}\" font-size=\"15\">{2}</text>\n"
        "<image x=\"{0}\" y=\"{3}\" width=\"{4}\" height=\"{4}\" href=\"{5}\"/>\n",
        x, y - 7, escaped(sheets[i].title), y, size, sheets[i].picture.data_url());
  }
  const int rows = (count + columns - 1) / columns;
  return canvas_of(columns * across, rows * down, body);
}

Png heat_map(const Matrix& weights) {
  return picture_of(magnified(blue_to_red(scaled_to_peaks(weights)), 3, screen_size), 3);
}

}  // namespace qcortex::host
