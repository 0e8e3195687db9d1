#include "host_tools/io/readers/images/indexed_images.hpp"

#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

class IndexedReader final : public ImageReader {
 public:
  IndexedReader(const ImageFile& file, ImageGetter get, std::uint64_t first)
      : name_(file.name()), count_(file.count()), get_(std::move(get)), index_(first) {}

  std::optional<Image> next() override {
    if (index_ >= count_) return {};
    std::string name = count_ == 1 ? name_ : fmt::format("{} (image {})", name_, index_ + 1);
    Rows pixels = get_(index_++, name);
    return Image{std::move(name), std::move(pixels)};
  }

 private:
  std::string name_;
  std::uint64_t count_;
  ImageGetter get_;
  std::uint64_t index_;
};

class IndexedFile final : public ImageFile {
 public:
  IndexedFile(std::string name, std::uint64_t count, std::function<ImageGetter()> open)
      : name_(std::move(name)), count_(count), open_(std::move(open)) {}

  const std::string& name() const override { return name_; }
  std::uint64_t count() const override { return count_; }
  std::unique_ptr<ImageReader> read(std::uint64_t first) const override {
    return std::make_unique<IndexedReader>(*this, open_(), first);
  }

 private:
  std::string name_;
  std::uint64_t count_;
  std::function<ImageGetter()> open_;
};

}  // namespace

std::shared_ptr<const ImageFile> indexed_images(std::string name, std::uint64_t count,
                                                std::function<ImageGetter()> open) {
  return std::make_shared<IndexedFile>(std::move(name), count, std::move(open));
}

}  // namespace qcortex::host
