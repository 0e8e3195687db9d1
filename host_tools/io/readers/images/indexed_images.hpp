#pragma once

#include <functional>
#include <memory>
#include <string>

#include "host_tools/io/readers/image_source.hpp"

namespace qcortex::host {

/// Gives the image with an index. `name` is that image's, for messages.
using ImageGetter = std::function<Rows(std::uint64_t index, const std::string& name)>;

/// A file whose images can be had in any order. Each reader calls `open` for a getter of its own.
std::shared_ptr<const ImageFile> indexed_images(std::string name, std::uint64_t count, int bands,
                                                std::function<ImageGetter()> open);

}  // namespace qcortex::host
