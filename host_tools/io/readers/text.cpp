#include "host_tools/io/readers/text.hpp"

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/locale/encoding_utf.hpp>
#include <filesystem>

namespace qcortex::host {

std::string lower_case(std::string_view text) {
  return boost::algorithm::to_lower_copy(std::string(text), std::locale::classic());
}

std::string extension_of(const std::string& path) {
  return lower_case(std::filesystem::path(path).extension().native());
}

std::string as_utf8(std::string_view text) {
  using boost::locale::conv::utf_to_utf;
  if (utf_to_utf<char>(text.begin(), text.end()) == text) return std::string(text);
  std::u32string characters;
  for (const unsigned char byte : text) characters += byte;
  return utf_to_utf<char>(characters);
}

}  // namespace qcortex::host
