#pragma once

#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>

namespace qcortex::host {

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_blank(char c) { return c == ' ' || c == '\t'; }
inline bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

inline std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

std::string lower_case(std::string_view text);

/// Such as ".png", in lower case; empty if there is none.
std::string extension_of(const std::string& path);

/// `text` itself if it is UTF-8, and else as Latin-1 reads it.
std::string as_utf8(std::string_view text);

}  // namespace qcortex::host
