#include "host_tools/io/readers/images/tiff_file.hpp"

#include <array>
#include <cstdio>

#include "host_tools/io/readers/images/indexed_images.hpp"
#include "host_tools/io/readers/input_file.hpp"
#include "host_tools/io/readers/limits.hpp"

namespace qcortex::host {

TiffFile::TiffFile(std::string path) : path_(std::move(path)) {
  constexpr tmsize_t most_bytes_per_pixel = 16;
  const auto ignore = [](TIFF*, void*, const char*, const char*, va_list) { return 1; };
  TIFFOpenOptions* options = QCORTEX_TIFF(TIFFOpenOptionsAlloc)();
  QCORTEX_TIFF(TIFFOpenOptionsSetErrorHandlerExtR)(options, on_error, this);
  QCORTEX_TIFF(TIFFOpenOptionsSetWarningHandlerExtR)(options, ignore, nullptr);
  QCORTEX_TIFF(TIFFOpenOptionsSetMaxSingleMemAlloc)(options, most_pixels * most_bytes_per_pixel);
  handle_ = QCORTEX_TIFF(TIFFOpenExt)(path_.c_str(), "rm", options);  // m: do not map the file
  QCORTEX_TIFF(TIFFOpenOptionsFree)(options);
  check(handle_ != nullptr);
}

TiffFile::~TiffFile() { QCORTEX_TIFF(TIFFClose)(handle_); }

int TiffFile::on_error(TIFF*, void* self, const char* /*module*/, const char* format,
                       va_list values) {
  std::array<char, 256> cause{};
  std::vsnprintf(cause.data(), cause.size(), format, values);
  static_cast<TiffFile*>(self)->cause_ = cause.data();
  return 1;
}

void TiffFile::check(bool succeeded) const {
  if (!succeeded) {
    fail("the TIFF file {} is damaged, cut short or of an unknown kind: {}", path_, cause_);
  }
}

std::shared_ptr<const ImageFile> open_tiff(const std::string& path, int bands) {
  const TiffFile file(path);
  const auto pages = std::make_shared<std::vector<std::uint64_t>>();
  for (;;) {
    const bool is_aside = (file.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) &
                           (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0;
    if (!is_aside) pages->push_back(QCORTEX_TIFF(TIFFCurrentDirOffset)(file.handle()));
    if (QCORTEX_TIFF(TIFFLastDirectory)(file.handle()) != 0) break;
    file.check(QCORTEX_TIFF(TIFFReadDirectory)(file.handle()) != 0);
  }
  if (pages->empty()) throw NotData(path + " holds only previews");
  return indexed_images(path, pages->size(), bands, [path, pages, bands] {
    return [pages, bands, opened = std::make_shared<TiffFile>(path)](std::uint64_t index,
                                                                     const std::string& name) {
      opened->check(QCORTEX_TIFF(TIFFSetSubDirectory)(opened->handle(), (*pages)[index]) != 0);
      return decode_tiff_page(*opened, name, bands);
    };
  });
}

}  // namespace qcortex::host
