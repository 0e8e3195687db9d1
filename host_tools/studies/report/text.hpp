#pragma once

#include <string>
#include <string_view>

namespace qcortex::host {

/// `text` as valid UTF-8, with control characters spelled out.
std::string readable(std::string_view text);

/// `text` as it must be written in HTML or SVG, between tags or in a quoted attribute.
std::string escaped(std::string_view text);

/// The characters in UTF-8 `text`.
std::size_t character_count(std::string_view text);

}  // namespace qcortex::host
