#include "host_tools/io/patches/image_cache.hpp"

#include <algorithm>

#include "host_tools/io/patches/patch.hpp"
#include "host_tools/support/feedback.hpp"
#include "host_tools/support/parallel.hpp"

namespace qcortex::host {
namespace {

constexpr Eigen::Index most_kept_pixels = 10'000'000;
constexpr Eigen::Index least_cost = 130;  // of keeping a tiny image, in pixels
constexpr Eigen::Index most_decoding_pixels = 6'000'000;
constexpr int most_named = 20;

bool is_flat(const Image& image) {
  const float* values = image.pixels.data();
  return std::equal(values + image.bands, values + image.pixels.size(), values);
}

}  // namespace

ImageCache::ImageCache(ImageSource files, int side, int threads)
    : files_(std::move(files)), side_(side), threads_(threads), starts_{0} {
  for (const auto& file : files_) starts_.push_back(starts_.back() + file.count);
  unusable_.resize(size());
}

std::size_t ImageCache::file_of(std::uint64_t number) const {
  return std::ranges::upper_bound(starts_, number) - starts_.begin() - 1;
}

void ImageCache::visit(std::span<const std::uint64_t> numbers, const Visitor& visitor) {
  for (std::size_t place = 0; place < numbers.size();) {
    if (is_known(numbers[place])) {
      if (!unusable_[numbers[place]]) visitor(place, kept_.at(numbers[place]));
      ++place;
      continue;
    }
    for (auto& image : decode(numbers.subspan(place))) {
      if (const Pixels pixels = admit(numbers[place], std::move(image))) visitor(place, pixels);
      ++place;
    }
  }
  reader_ = nullptr;
}

std::vector<std::optional<Image>> ImageCache::decode(std::span<const std::uint64_t> numbers) {
  const auto is_new_still = [&](std::uint64_t number) {
    const std::size_t file = file_of(number);
    return starts_[file + 1] - starts_[file] == 1 && !is_known(number);
  };
  std::vector<std::optional<Image>> images(1);
  if (!is_new_still(numbers[0])) {
    images[0] = decode_frame(numbers[0]);
    return images;
  }
  const std::size_t room = largest_ == 0 ? 1 : most_decoding_pixels / largest_;
  const std::size_t most = std::min({numbers.size(), room, std::size_t{2} * threads_});
  while (images.size() < most && is_new_still(numbers[images.size()])) images.emplace_back();
  parallel_for(images.size(), threads_,
               [&](std::size_t i) { images[i] = files_[file_of(numbers[i])].read(0)(); });
  return images;
}

// A video cannot jump cheaply, so one reader walks through each file.
std::optional<Image> ImageCache::decode_frame(std::uint64_t number) {
  const std::size_t file = file_of(number);
  if (!reader_ || reader_at_ <= starts_[file]) {
    reader_ = files_[file].read(number - starts_[file]);
    reader_at_ = number;
  }
  for (; reader_at_ < number; ++reader_at_) reader_();
  ++reader_at_;
  return reader_();
}

ImageCache::Pixels ImageCache::admit(std::uint64_t number, std::optional<Image> image) {
  if (!image) {  // a video was shorter than its estimate
    unusable_[number] = true;
    return nullptr;
  }
  const Rows& pixels = image->pixels;
  largest_ = std::max(largest_, pixels.size());
  std::optional<std::string> reason = why_too_small(*image, side_);
  if (!reason && is_flat(*image)) reason = image->name + " is left out: it is flat";
  if (reason) {
    unusable_[number] = true;
    if (named_ == most_named) note("more images are left out, as flat or too small");
    if (named_++ < most_named) note(*reason);
    return nullptr;
  }
  const Eigen::Index cost = pixels.size() + least_cost;
  auto shared = std::make_shared<const Image>(*std::move(image));
  if (kept_pixels_ + cost <= most_kept_pixels) {
    kept_pixels_ += cost;
    kept_[number] = shared;
  }
  return shared;
}

}  // namespace qcortex::host
