#include "host_tools/studies/report/sheet.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <cmath>
#include <cstdint>
#include <stdexcept>
#include <vector>

#include "host_tools/io/writers/png.hpp"
#include "host_tools/studies/report/text.hpp"

namespace qcortex::host {
namespace {

/// Smaller pictures are magnified, so that viewers do not blur them.
constexpr int least_width = 360;

/// A white picture made of square cells.
class Canvas {
 public:
  Canvas(int columns, int rows, int channels)
      : zoom_(std::max(1, least_width / std::max({columns, rows, 1}))),
        width_(std::max(columns, 1) * zoom_),
        height_(std::max(rows, 1) * zoom_),
        channels_(channels),
        pixels_(static_cast<std::size_t>(width_) * height_ * channels, 255) {}

  void paint(int column, int row, int channel, double level) {
    const auto byte = static_cast<std::uint8_t>(std::lround(level));
    for (int y = row * zoom_; y < (row + 1) * zoom_; ++y) {
      for (int x = column * zoom_; x < (column + 1) * zoom_; ++x) {
        pixels_[(static_cast<std::size_t>(y) * width_ + x) * channels_ + channel] = byte;
      }
    }
  }

  Png png() const { return {png_bytes(pixels_, width_, channels_)}; }

 private:
  int zoom_;
  int width_;
  int height_;
  int channels_;
  std::vector<std::uint8_t> pixels_;
};

/// `value` over `peak`, or 0 where that has no meaning.
double relative(double value, double peak) {
  const double ratio = value / peak;
  return std::isfinite(ratio) ? std::clamp(ratio, -1.0, 1.0) : 0;
}

}  // namespace

std::string Png::data_url() const {
  namespace iterators = boost::archive::iterators;
  using Encoder = iterators::base64_from_binary<iterators::transform_width<const char*, 6, 8>>;
  std::string url = "data:image/png;base64,";
  url += std::string(Encoder(bytes.data()), Encoder(bytes.data() + bytes.size()));
  return url.append((3 - bytes.size() % 3) % 3, '=');
}

Png field_sheet(const Matrix& fields, int side, int columns) {
  if (fields.cols() != side * side) throw std::logic_error("a field needs side x side values");
  const int count = static_cast<int>(fields.rows());
  if (columns <= 0) columns = std::max(1, static_cast<int>(std::ceil(std::sqrt(count))));
  const int gap = side < 20 ? 1 : 2;
  const int pitch = side + gap;
  Canvas canvas(columns * pitch - gap, (count + columns - 1) / columns * pitch - gap, 1);
  for (int tile = 0; tile < count; ++tile) {
    const double peak = fields.row(tile).cwiseAbs().maxCoeff();
    for (int pixel = 0; pixel < side * side; ++pixel) {
      canvas.paint(tile % columns * pitch + pixel % side, tile / columns * pitch + pixel / side, 0,
                   128 + 127 * relative(fields(tile, pixel), peak));
    }
  }
  return canvas.png();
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
  constexpr std::array negative = {33, 102, 172};
  constexpr std::array positive = {178, 24, 43};
  constexpr int zero = 247;
  Canvas canvas(static_cast<int>(weights.cols()), static_cast<int>(weights.rows()), 3);
  for (int row = 0; row < weights.rows(); ++row) {
    const double peak = weights.row(row).cwiseAbs().maxCoeff();
    for (int column = 0; column < weights.cols(); ++column) {
      const double weight = relative(weights(row, column), peak);
      const auto& full = weight < 0 ? negative : positive;
      for (int channel = 0; channel < 3; ++channel) {
        canvas.paint(column, row, channel, zero + std::abs(weight) * (full[channel] - zero));
      }
    }
  }
  return canvas.png();
}

}  // namespace qcortex::host
