#include "host_tools/studies/report/text.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "host_tools/support/quoting.hpp"

namespace qcortex::host {

std::string readable(std::string_view text) {
  using nlohmann::json;
  return json::parse(json(printable(text)).dump(-1, ' ', false, json::error_handler_t::replace));
}

std::string escaped(std::string_view text) {
  std::string markup;
  for (const char letter : readable(text)) {
    switch (letter) {
      case '&':
        markup += "&amp;";
        break;
      case '<':
        markup += "&lt;";
        break;
      case '>':
        markup += "&gt;";
        break;
      case '"':
        markup += "&quot;";
        break;
      default:
        markup += letter;
    }
  }
  return markup;
}

std::size_t character_count(std::string_view text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xc0) != 0x80; });
}

}  // namespace qcortex::host
