#include "host_tools/io/patches/patch_sampler.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host_tools/io/readers/images/pixels.hpp"
#include "host_tools/support/error.hpp"
#include "host_tools/support/feedback.hpp"
#include "qcortex/random.hpp"

namespace qcortex::host {
namespace {

constexpr std::uint32_t sampling_label = 0x50415443;  // apart from the learner's draws

/// Collects spots from many images, and holds those images until the spots have been visited.
class Batch {
 public:
  explicit Batch(const PatchSampler::Visitor& visitor) : visitor_(visitor) {}

  /// One spot at random from each of `count` squarish cells of equal area. Contrast varies so much
  /// across a scene that an even spread is worth many more patches, and it is kind to the cache.
  void add(const ImageCache::Pixels& image, int side, std::uint64_t count, Random random) {
    const std::uint64_t height = image->pixels.rows() - side + 1;
    const std::uint64_t width = width_of(*image) - side + 1;
    const auto strips =
        std::min(count, static_cast<std::uint64_t>(std::sqrt(count * height / width)) + 1);
    for (std::uint64_t strip = 0; strip < strips; ++strip) {
      const std::uint64_t first = count * strip / strips;
      const std::uint64_t cells = count * (strip + 1) / strips - first;
      for (std::uint64_t cell = 0; cell < cells; ++cell) {
        const Random draws = random.fork(first + cell);
        const std::uint64_t top =
            ((first + draws.below(cells, 0)) * height + draws.below(height, 1)) / count;
        const std::uint64_t left = (cell * width + draws.below(width, 2)) / cells;
        spots_.push_back(spot_at(*image, top, left));
        if (spots_.size() == most_spots) flush();
      }
    }
    images_.push_back(image);
    held_pixels_ += image->pixels.size();
    if (held_pixels_ > most_held_pixels) flush();
  }

  void flush() {
    if (!spots_.empty()) visitor_(spots_);
    spots_.clear();
    images_.clear();
    held_pixels_ = 0;
  }

 private:
  static constexpr std::size_t most_spots = 16'384;
  static constexpr Eigen::Index most_held_pixels = 4'000'000;

  const PatchSampler::Visitor& visitor_;
  std::vector<Spot> spots_;
  std::vector<ImageCache::Pixels> images_;
  Eigen::Index held_pixels_ = 0;
};

}  // namespace

PatchSampler::PatchSampler(ImageSource images, int side, std::uint32_t seed, int threads)
    : cache_(std::move(images), side, threads), side_(side), seed_(seed) {
  // In stretches that double, so that a video's black opening is not decoded again and again.
  for (std::uint64_t first = 0; first_patch_.size() == 0; first = 2 * first + 1) {
    if (first >= cache_.size()) {
      fail(
          "no image gives a patch: each is flat, or smaller than {} x {} pixels (see `patch_size`)",
          side, side);
    }
    std::vector<std::uint64_t> numbers(std::min(first + 1, cache_.size() - first));
    std::iota(numbers.begin(), numbers.end(), first);
    cache_.visit(numbers, [&](std::size_t place, const ImageCache::Pixels& image) {
      if (first_patch_.size() != 0) return;
      first_usable_ = numbers[place];
      deep_ = is_deep(image->pixels);
      bands_ = image->bands;
      first_patch_ = image->pixels.topLeftCorner(side, side * bands_).reshaped<Eigen::RowMajor>();
      // Decoding a photograph costs as much as thousands of patches, but a thumbnail has few.
      least_per_image_ =
          std::clamp<Eigen::Index>(image->pixels.size() / first_patch_.size(), 1, 200);
    });
  }
}

void PatchSampler::draw(std::uint64_t pool, std::uint64_t count, const Visitor& visitor) {
  const Random random = Random(seed_).fork(sampling_label).fork(pool);
  const std::uint64_t total = cache_.size();
  std::vector<std::uint64_t> numbers(std::min(total, (count - 1) / least_per_image_ + 1));
  const std::uint64_t phase = random.at(0) % total;
  for (std::size_t i = 0; i < numbers.size(); ++i)
    numbers[i] = (i * total + phase) / numbers.size();

  Batch batch(visitor);
  Progress progress("patches", count);
  // A second round spreads the share of images that proved unusable over the rest.
  for (std::uint64_t done = 0, round = 1; done < count; ++round) {
    const std::uint64_t wanted = count - done;
    const auto before = [&](std::size_t place) { return wanted * place / numbers.size(); };
    std::vector<std::uint64_t> usable;
    cache_.visit(numbers, [&](std::size_t place, const ImageCache::Pixels& image) {
      const std::uint64_t share = before(place + 1) - before(place);
      batch.add(image, side_, share, random.fork(round).fork(numbers[place]));
      usable.push_back(numbers[place]);
      progress.show(done += share);
    });
    if (usable.empty() && round > 2) fail("the images changed while they were being read");
    numbers = usable.empty() ? std::vector{first_usable_} : std::move(usable);
  }
  batch.flush();
}

}  // namespace qcortex::host
