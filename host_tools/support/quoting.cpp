#include "host_tools/support/quoting.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <cctype>

namespace qcortex::host {

std::string printable(std::string_view text) {
  std::string shown;
  for (const unsigned char letter : text) {
    if (std::iscntrl(letter) != 0 && letter != '\n') {
      shown += fmt::format("\\x{:02x}", letter);
    } else {
      shown += static_cast<char>(letter);
    }
  }
  return shown;
}

std::string shell_quoted(std::string_view word) {
  const auto plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("_-./=,:+").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  if (!word.empty() && std::all_of(word.begin(), word.end(), plain)) return std::string(word);
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

}  // namespace qcortex::host
