#include "host_tools/io/readers/images/pixels.hpp"
#include "host_tools/io/readers/images/still.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {

Rows decode_van_hateren(std::string_view bytes, const std::string& name, int bands) {
  constexpr std::size_t height = 1024;
  constexpr std::size_t width = 1536;
  constexpr Element element{'u', 2, true};
  if (bytes.size() != height * width * element.size) {
    fail("{} has {} bytes, but a van Hateren image has {}", name, bytes.size(),
         height * width * element.size);
  }
  Rows pixels(height, width * bands);
  to_pixels({element, 1, 65535}, bytes.data(), bands, {pixels.data(), height * width * bands});
  return pixels;
}

}  // namespace qcortex::host
