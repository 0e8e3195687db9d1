#include <cmath>
#include <limits>
#include <span>

#include "host_tools/io/readers/image_source.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

/// Subtracting a dark frame leaves a few values below zero. More than this share is no intensity.
constexpr double most_negative_share = 0.1;

void take_logarithm(Image& image) {
  const std::span values(image.pixels.data(), image.pixels.size());
  float darkest = std::numeric_limits<float>::max();
  double negatives = 0;
  for (const float value : values) {
    if (value > 0) darkest = std::min(darkest, value);
    if (value < 0) ++negatives;
  }
  const double share = negatives / static_cast<double>(values.size());
  if (share > most_negative_share) {
    fail("`log` needs intensities, but {:.0f}% of {} is negative", 100 * share, image.name);
  }
  if (darkest == std::numeric_limits<float>::max()) darkest = 1;
  for (float& value : values) value = std::log(std::max(value, darkest));
}

class LogReader final : public ImageReader {
 public:
  explicit LogReader(std::unique_ptr<ImageReader> linear) : linear_(std::move(linear)) {}

  std::optional<Image> next() override {
    std::optional<Image> image = linear_->next();
    if (image) take_logarithm(*image);
    return image;
  }

 private:
  std::unique_ptr<ImageReader> linear_;
};

class LogFile final : public ImageFile {
 public:
  explicit LogFile(std::shared_ptr<const ImageFile> linear) : linear_(std::move(linear)) {}

  const std::string& name() const override { return linear_->name(); }
  std::uint64_t count() const override { return linear_->count(); }
  std::unique_ptr<ImageReader> read(std::uint64_t first) const override {
    return std::make_unique<LogReader>(linear_->read(first));
  }

 private:
  std::shared_ptr<const ImageFile> linear_;
};

}  // namespace

ImageSource with_log_intensity(ImageSource images) {
  for (auto& file : images) file = std::make_shared<LogFile>(file);
  return images;
}

}  // namespace qcortex::host
