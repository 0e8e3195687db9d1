#include "host_tools/io/readers/images/still.hpp"

#include "host_tools/io/files/mapped_file.hpp"
#include "host_tools/io/readers/images/indexed_images.hpp"

namespace qcortex::host {

std::shared_ptr<const ImageFile> open_still(std::string name, Decoder decode, int bands,
                                            std::string_view bytes) {
  const auto get = [=](std::uint64_t, const std::string& path) {
    return bytes.empty() ? decode(MappedFile(path).bytes(), path, bands)
                         : decode(bytes, path, bands);
  };
  return indexed_images(std::move(name), 1, bands, [=] { return get; });
}

}  // namespace qcortex::host
