#include "host_tools/io/readers/memory.hpp"

#include <algorithm>
#include <type_traits>
#include <utility>
#include "host_tools/io/readers/finite.hpp"
#include "host_tools/io/readers/images/pixels.hpp"
#include "host_tools/io/readers/input_settings.hpp"

namespace qcortex::host {
namespace {

constexpr const char* matrix_name = "the matrix";

template <class View>
class MatrixReader final : public SignalReader {
 public:
  explicit MatrixReader(const View& samples) : samples_(samples) {}

  Eigen::Index read(double* into, Eigen::Index most) override {
    const View rows = take(most);
    std::copy_n(rows.data(), rows.size(), into);
    return rows.rows();
  }

  std::optional<RowsView> borrow([[maybe_unused]] Eigen::Index most) override {
    if constexpr (std::is_same_v<View, RowsView>) return take(most);
    return {};
  }

  std::optional<MatrixView> borrow_exact([[maybe_unused]] Eigen::Index most) override {
    if constexpr (std::is_same_v<View, MatrixView>) return take(most);
    return {};
  }

  std::uint64_t seek(std::uint64_t row) override {
    return row_ = std::min<std::uint64_t>(row, samples_.rows());
  }

 private:
  View take(Eigen::Index most) {
    const View rows(samples_.data() + row_ * samples_.cols(),
                    std::min(most, samples_.rows() - row_), samples_.cols());
    check_finite_(rows, matrix_name, row_, false);
    row_ += rows.rows();
    return rows;
  }

  View samples_;
  Eigen::Index row_ = 0;
  FiniteCheck check_finite_;
};

template <class View>
SignalFile matrix_file(const View& samples) {
  if (samples.cols() < 1 || std::cmp_greater(samples.cols(), most_channels)) {
    fail("{} has {} columns, not 1 to {}; each row must be a sample", matrix_name, samples.cols(),
         most_channels);
  }
  return {
      {.name = matrix_name, .columns = static_cast<int>(samples.cols()), .rows = samples.rows()},
      [samples] { return std::make_unique<MatrixReader<View>>(samples); }};
}

}  // namespace

SignalFile signals_in_memory(RowsView samples) { return matrix_file(samples); }
SignalFile signals_in_memory(MatrixView samples) { return matrix_file(samples); }

ImageSource images_in_memory(const std::vector<Image>& images, int bands) {
  ImageSource files;
  for (const Image& given : images) {
    const std::string name =
        given.name.empty() ? fmt::format("image {}", files.size()) : given.name;
    Image image{name,
                blank_image(given.pixels.rows(), given.pixels.cols() / given.bands, bands, name),
                bands};
    to_pixels({float32_element, static_cast<std::size_t>(given.bands)}, given.pixels.data(), bands,
              std::span(image.pixels.data(), image.pixels.size()));
    check_finite(image.pixels, name);
    auto get = [pixels = std::make_shared<const Rows>(std::move(image.pixels))](
                   std::uint64_t, const std::string&) { return *pixels; };
    files.push_back(indexed_images(name, 1, bands, [get] { return get; }));
  }
  return files;
}

}  // namespace qcortex::host
