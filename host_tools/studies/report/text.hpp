#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace qcortex::host {

/// `text` as valid UTF-8, with control characters spelled out.
std::string readable(std::string_view text);

/// `text` as it must be written in HTML or SVG, between tags or in a quoted attribute.
std::string escaped(std::string_view text);

/// The characters in UTF-8 `text`.
std::size_t character_count(std::string_view text);

/// UTF-8 `text`, cut with ".." if it has more than `most` characters.
std::string shortened(std::string_view text, std::size_t most);

/// "the inputs, the traces and the weights", with " and " as the `last_joint`.
std::string in_words(const std::vector<std::string_view>& names, std::string_view last_joint);

/// One value of `describe` for people to read, and all of them but the formats as a sentence.
std::string setting_text(const nlohmann::ordered_json& value);
std::string settings_in_words(const nlohmann::ordered_json& settings);

std::string base64(std::string_view bytes);

}  // namespace qcortex::host
