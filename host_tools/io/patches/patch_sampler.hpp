#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "host_tools/io/patches/image_cache.hpp"
#include "host_tools/io/patches/patch.hpp"

namespace qcortex::host {

/// Draws patches from random positions, equally many from each image. Of a long video or a large
/// folder it opens only evenly spaced images, and others for each pool.
class PatchSampler {
 public:
  /// The spots last until it returns.
  using Visitor = std::function<void(std::span<const Spot>)>;

  /// Refuses images of which none gives a patch.
  PatchSampler(ImageSource images, int side, std::uint32_t seed, int threads);

  int side() const { return side_; }
  int bands() const { return bands_; }
  std::uint32_t seed() const { return seed_; }
  std::uint64_t images() const { return cache_.size(); }
  /// Whether patches lie anywhere in a scene, unlike in thumbnails or aligned faces.
  bool has_large_images() const { return least_per_image_ >= 50; }
  /// Whether the first usable image has more than 8 bits.
  bool has_deep_images() const { return deep_; }
  /// The top left patch of the first usable image, line after line.
  const Eigen::RowVectorXf& first_patch() const { return first_patch_; }

  /// Visits exactly `count` patches, image by image. They depend on `pool` and the seed alone.
  void draw(std::uint64_t pool, std::uint64_t count, const Visitor& visitor);

 private:
  ImageCache cache_;
  int side_;
  int bands_ = 1;
  std::uint32_t seed_;
  std::uint64_t first_usable_ = 0;
  Eigen::RowVectorXf first_patch_;
  std::uint64_t least_per_image_ = 1;
  bool deep_ = false;
};

}  // namespace qcortex::host
