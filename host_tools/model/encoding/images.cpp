#include <algorithm>
#include <span>
#include <utility>

#include "host_tools/io/patches/patch.hpp"
#include "host_tools/io/readers/text.hpp"
#include "host_tools/io/whitening/float_whitener.hpp"
#include "host_tools/io/writers/pictures.hpp"
#include "host_tools/model/encoding/encoding.hpp"
#include "host_tools/numerics/linalg/product.hpp"
#include "host_tools/numerics/pca/whitening.hpp"
#include "host_tools/support/error.hpp"
#include "host_tools/support/feedback.hpp"

namespace qcortex::host {
namespace {

/// Rebuilds an image from the codes of overlapping patches. Each patch counts most at its centre,
/// where the window let the neurons see it best.
class Mosaic {
 public:
  /// `decoder` turns codes into white rows.
  Mosaic(const Whitening& whitening, const Matrix& decoder, int threads)
      : side_(whitening.side),
        threads_(threads),
        restores_brightness_(whitening.dropped > 0),
        decoder_(product(decoder, whitening.dewhitening.transpose()).cast<float>()),
        mean_(whitening.mean.cast<float>()),
        trust_(
            gaussian_window(side_, whitening.bands, whitening.window).cwiseAbs2().cast<float>()) {
    trust_ /= trust_.sum();
    const RowsView lines(trust_.data(), side_, trust_.size() / side_);
    line_trust_ = lines.rowwise().sum().cast<double>();
    column_trust_ = lines.colwise().sum().cast<double>();
  }

  /// `original` must last until `finish`.
  void start(const Rows& original) {
    original_ = &original;
    sums_.setZero(original.rows(), original.cols());
    down_.setZero(original.rows());
    across_.setZero(original.cols());
  }

  /// `spots` lie in the original, one for each row of `codes`.
  void add(std::span<const Spot> spots, const RowsView& codes) {
    Rows patches = product(codes, decoder_, threads_);
    Eigen::RowVectorXf missed(mean_.size());
    for (std::size_t i = 0; i < spots.size(); ++i) {
      auto patch = patches.row(static_cast<Eigen::Index>(i));
      patch += mean_;
      if (restores_brightness_) {
        cut_patch(spots[i], side_, patch.data(), missed.data());
        missed.array() *= trust_.array();
        const int bands = spots[i].bands;
        const auto pixels = [&](float* values) {
          return Eigen::Map<Rows>(values, missed.size() / bands, bands);
        };
        pixels(patch.data()).rowwise() += (bands * pixels(missed.data()).colwise().sum()).eval();
      }
      patch.array() *= trust_.array();
      const Eigen::Index offset = spots[i].corner - original_->data();
      const Eigen::Index top = offset / sums_.cols();
      const Eigen::Index left = offset % sums_.cols();
      const Eigen::Index width = column_trust_.size();
      sums_.block(top, left, side_, width) += RowsView(patch.data(), side_, width);
      down_.segment(top, side_) += line_trust_;
      across_.segment(left, width) += column_trust_;
    }
  }

  /// Once the spots form a grid that covers every pixel.
  Rows finish() {
    const Eigen::RowVectorXf across = (across_ / across_.sum()).cast<float>();
    for (Eigen::Index line = 0; line < sums_.rows(); ++line) {
      sums_.row(line).array() /= static_cast<float>(down_[line]) * across.array();
    }
    return std::move(sums_);
  }

 private:
  int side_;
  int threads_;
  bool restores_brightness_;  ///< which the whitening dropped, so that no code holds it
  Rows decoder_;
  Eigen::RowVectorXf mean_;
  Eigen::RowVectorXf trust_;
  Eigen::ArrayXd line_trust_;
  Eigen::ArrayXd column_trust_;
  const Rows* original_ = nullptr;
  Rows sums_;
  /// The trust laid on each line and each column. On a grid, a pixel's is their product.
  Eigen::ArrayXd down_;
  Eigen::ArrayXd across_;
};

using Eigen::Index;

int choose_stride(const EncodingSettings& settings, int side) {
  if (settings.reconstruction.empty()) return settings.stride.value_or(side);
  if (settings.stride > side)
    fail("`stride` may be at most {} if the patches are to cover the image", side);
  return settings.stride.value_or(std::max(1, side / 5));
}

class ImageEncoding {
 public:
  ImageEncoding(const Whitening& whitening, Encoder& encoder, const EncodingSettings& settings)
      : side_(whitening.side),
        stride_(choose_stride(settings, side_)),
        whitener_(whitening, settings.threads),
        encoder_(encoder),
        code_file_(open_code_writer(settings, encoder.neurons(), {})),
        white_(encoder.block_rows(), whitening.kept()) {
    if (settings.reconstruction.empty()) return;
    mosaic_.emplace(whitening, encoder.decoder(), settings.threads);
    pictures_.emplace(settings.reconstruction, whitening.log);
  }

  Grid add(const Image& image) {
    const Rows& pixels = image.pixels;
    Grid grid{image.name, patches_along(pixels.rows()), patches_along(width_of(image))};
    if (mosaic_) mosaic_->start(pixels);
    for (Index down = 0; down < grid.down; ++down) {
      for (Index across = 0; across < grid.across; ++across) {
        // The last patch of a line moves back to end at the edge.
        spots_.push_back(spot_at(image, std::min(down * stride_, pixels.rows() - side_),
                                 std::min(across * stride_, width_of(image) - side_)));
        if (std::ssize(spots_) == std::min(white_.rows(), most_spots)) flush();
      }
    }
    flush();
    if (mosaic_ && pictures_) pictures_->add(image, mosaic_->finish());
    return grid;
  }

  void commit() {
    if (code_file_) code_file_->commit();
    if (pictures_) pictures_->commit();
  }

 private:
  static constexpr Index most_spots = 2048;

  Index patches_along(Index extent) const { return (extent - side_ + stride_ - 1) / stride_ + 1; }

  void flush() {
    if (spots_.empty()) return;
    whitener_.apply(spots_, white_.topRows(std::ssize(spots_)));
    const RowsView codes = encoder_.encode({white_.data(), std::ssize(spots_), white_.cols()});
    if (code_file_) code_file_->write(codes);
    if (mosaic_) mosaic_->add(spots_, codes);
    spots_.clear();
  }

  int side_;
  int stride_;
  FloatWhitener whitener_;
  Encoder& encoder_;
  std::unique_ptr<RowWriter> code_file_;
  std::optional<Mosaic> mosaic_;  ///< these two only for a reconstruction
  std::optional<PictureFile> pictures_;
  std::vector<Spot> spots_;
  Rows white_;
};

}  // namespace

std::vector<Grid> encode_images(const ImageSource& images, const Whitening& whitening,
                                Encoder& encoder, const EncodingSettings& settings) {
  if (settings.sample_rate || extension_of(settings.codes) == ".wav") {
    fail("WAV files and `sample_rate` are for signals, and the input holds images");
  }
  ImageEncoding encoding(whitening, encoder, settings);
  std::uint64_t total = 0;
  for (const auto& file : images) total += file.count;
  Progress progress("encoding images", total);

  std::vector<Grid> grids;
  bool varies = false;
  for (const auto& file : images) {
    const ImageReader next = file.read(0);
    while (const std::optional<Image> image = next()) {
      check_bands(whitening, image->bands);
      if (const auto reason = why_too_small(*image, whitening.side)) {
        note(*reason);
      } else {
        grids.push_back(encoding.add(*image));
        varies = varies || (image->pixels.array() != image->pixels(0, 0)).any();
      }
      progress.show(grids.size());
    }
  }
  if (grids.empty()) fail("no image is as large as a patch of {0} x {0}", whitening.side);
  if (varies && !settings.any_scale) {
    encoder.units().check(images.size() == 1 ? images.front().name : "the input");
  }
  encoding.commit();
  return grids;
}

}  // namespace qcortex::host
