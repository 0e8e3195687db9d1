#include "host_tools/studies/report/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <nlohmann/json.hpp>

#include "host_tools/support/quoting.hpp"

namespace qcortex::host {

std::string readable(std::string_view text) {
  using nlohmann::json;
  return json::parse(json(printable(text)).dump(-1, ' ', false, json::error_handler_t::replace));
}

std::string escaped(std::string_view text) {
  std::string markup = readable(text);
  for (const auto& [mark, entity] :
       {std::pair{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}}) {
    boost::replace_all(markup, mark, entity);
  }
  return markup;
}

std::size_t character_count(std::string_view text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xc0) != 0x80; });
}

std::string shortened(std::string_view text, std::size_t most) {
  if (character_count(text) <= most) return std::string(text);
  std::size_t end = 0;
  while (character_count(text.substr(0, end + 1)) < most) ++end;
  return std::string(text.substr(0, end)) + "..";
}

std::string in_words(const std::vector<std::string_view>& names, std::string_view last_joint) {
  std::string words;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (i > 0) words += i + 1 == names.size() ? last_joint : ", ";
    words.append("the ").append(names[i]);
  }
  return words;
}

std::string setting_text(const nlohmann::ordered_json& value) {
  if (value.is_string()) return value;
  return value.is_number_float() ? fmt::format("{:.4g}", value.get<double>()) : value.dump();
}

std::string settings_in_words(const nlohmann::ordered_json& settings) {
  std::string words;
  for (const auto& [name, value] : settings.items()) {
    if (name == "formats") continue;
    words += fmt::format("{}{} {}", words.empty() ? "" : ", ", name, setting_text(value));
  }
  return words + ".";
}

std::string base64(std::string_view bytes) {
  namespace iterators = boost::archive::iterators;
  using Encoder = iterators::base64_from_binary<iterators::transform_width<const char*, 6, 8>>;
  std::string text(Encoder(bytes.data()), Encoder(bytes.data() + bytes.size()));
  return text.append((3 - bytes.size() % 3) % 3, '=');
}

}  // namespace qcortex::host
