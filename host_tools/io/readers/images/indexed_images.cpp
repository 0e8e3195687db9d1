#include "host_tools/io/readers/images/indexed_images.hpp"

#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

class IndexedReader final : public ImageReader {
 public:
  IndexedReader(const ImageFile& file, int bands, ImageGetter get, std::uint64_t first)
      : name_(file.name()),
        count_(file.count()),
        bands_(bands),
        get_(std::move(get)),
        index_(first) {}

  std::optional<Image> next() override {
    if (index_ >= count_) return {};
    std::string name = count_ == 1 ? name_ : fmt::format("{} (image {})", name_, index_ + 1);
    Rows pixels = get_(index_++, name);
    return Image{std::move(name), std::move(pixels), bands_};
  }

 private:
  std::string name_;
  std::uint64_t count_;
  int bands_;
  ImageGetter get_;
  std::uint64_t index_;
};

class IndexedFile final : public ImageFile {
 public:
  IndexedFile(std::string name, std::uint64_t count, int bands, std::function<ImageGetter()> open)
      : name_(std::move(name)), count_(count), bands_(bands), open_(std::move(open)) {}

  const std::string& name() const override { return name_; }
  std::uint64_t count() const override { return count_; }
  std::unique_ptr<ImageReader> read(std::uint64_t first) const override {
    return std::make_unique<IndexedReader>(*this, bands_, open_(), first);
  }

 private:
  std::string name_;
  std::uint64_t count_;
  int bands_;
  std::function<ImageGetter()> open_;
};

}  // namespace

std::shared_ptr<const ImageFile> indexed_images(std::string name, std::uint64_t count, int bands,
                                                std::function<ImageGetter()> open) {
  return std::make_shared<IndexedFile>(std::move(name), count, bands, std::move(open));
}

}  // namespace qcortex::host
