#pragma once

#include <tiffio.h>

#include <memory>
#include <string>

#include "host_tools/io/readers/late_library.hpp"
#include "host_tools/support/matrix.hpp"

#define QCORTEX_TIFF(function) QCORTEX_LATE(QCORTEX_TIFF_SONAME, function)

namespace qcortex::host {

/// An open TIFF file, at one of its pages.
class TiffFile {
 public:
  explicit TiffFile(std::string path);
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;
  ~TiffFile();

  TIFF* handle() const { return handle_; }

  /// The page's value for `tag`, or the format's default, or else `fallback`.
  template <class Value>
  Value field(std::uint32_t tag, Value fallback = {}) const {
    QCORTEX_TIFF(TIFFGetFieldDefaulted)(handle_, tag, &fallback);
    return fallback;
  }

  /// Refuses the file, with libtiff's words for the cause.
  void check(bool succeeded) const;

 private:
  static int on_error(TIFF*, void* self, const char* module, const char* format, va_list values);

  std::string path_;
  std::string cause_;
  TIFF* handle_ = nullptr;
};

/// The current page's upright pixels. `name` is for messages.
Rows decode_tiff_page(const TiffFile& file, const std::string& name, int bands);

}  // namespace qcortex::host
