#include "host_tools/io/readers/image_source.hpp"

#include <cmath>
#include <limits>
#include <span>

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

}  // namespace

ImageFile indexed_images(const std::string& name, std::uint64_t count, int bands,
                         const std::function<ImageGetter()>& open) {
  const auto read = [=](std::uint64_t index) {
    return [name, count, bands, index, get = open()]() mutable -> std::optional<Image> {
      if (index >= count) return {};
      const std::string own = count == 1 ? name : fmt::format("{} (image {})", name, index + 1);
      return Image{own, get(index++, own), bands};
    };
  };
  return {name, count, read};
}

ImageSource with_log_intensity(ImageSource images) {
  for (ImageFile& file : images) {
    file.read = [linear = file.read](std::uint64_t first) {
      return [next = linear(first)] {
        std::optional<Image> image = next();
        if (image) take_logarithm(*image);
        return image;
      };
    };
  }
  return images;
}

}  // namespace qcortex::host
