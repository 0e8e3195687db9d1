#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "host_tools/io/readers/image_source.hpp"

namespace qcortex::host {

/// The images of many files, numbered end to end. It decodes them on demand, keeps as many as fit
/// a fixed budget, and passes over those that give no patches, naming each once.
class ImageCache {
 public:
  using Pixels = std::shared_ptr<const Image>;
  using Visitor = std::function<void(std::size_t place, const Pixels&)>;

  ImageCache(ImageSource files, int side, int threads);

  std::uint64_t size() const { return starts_.back(); }

  /// Visits the usable images among `numbers`, which ascend, with their places in that list.
  void visit(std::span<const std::uint64_t> numbers, const Visitor& visitor);

 private:
  std::size_t file_of(std::uint64_t number) const;
  bool is_known(std::uint64_t number) const { return unusable_[number] || kept_.contains(number); }
  /// Decodes the first of `numbers`, and those after it that can be decoded at the same time.
  std::vector<std::optional<Image>> decode(std::span<const std::uint64_t> numbers);
  std::optional<Image> decode_frame(std::uint64_t number);
  Pixels admit(std::uint64_t number, std::optional<Image> image);

  ImageSource files_;
  int side_;
  int threads_;
  std::vector<std::uint64_t> starts_;  ///< each file's first number, and then the total
  std::vector<bool> unusable_;
  int named_ = 0;
  std::map<std::uint64_t, Pixels> kept_;
  Eigen::Index kept_pixels_ = 0;
  Eigen::Index largest_ = 0;
  ImageReader reader_;  ///< of a file of many images
  std::uint64_t reader_at_ = 0;
};

}  // namespace qcortex::host
