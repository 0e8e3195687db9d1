#include "host_tools/support/console.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cstdio>

namespace qcortex::host {
namespace {

using namespace std::chrono_literals;

constexpr const char* clear_line = "\r\033[K";

bool on_terminal() { return isatty(STDERR_FILENO) != 0; }

// A closed stderr must not end a run, so the result is ignored.
void write_stderr(const std::string& text) { std::fputs(text.c_str(), stderr); }

}  // namespace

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

void note(std::string_view message) {
  write_stderr(fmt::format("{}qcortex: {}\n", on_terminal() ? clear_line : "", printable(message)));
}

Progress::Progress(std::string label, std::uint64_t total)
    : label_(std::move(label)),
      total_(total),
      terminal_(on_terminal()),
      next_(std::chrono::steady_clock::now() + (terminal_ ? 250ms : 2s)) {}

Progress::~Progress() {
  if (terminal_ && drawn_) write_stderr(clear_line);
}

void Progress::show(std::uint64_t done) {
  const auto now = std::chrono::steady_clock::now();
  if (now < next_) return;
  next_ = now + (terminal_ ? 100ms : 5s);
  drawn_ = true;
  std::string line = fmt::format("{}: {}", label_, done);
  if (total_ != 0) line += fmt::format(" of {}", total_);
  if (!terminal_) return write_stderr(line + "\n");
  constexpr std::uint64_t width = 30;
  if (total_ != 0) {
    const std::string bar(std::min(done, total_) * width / total_, '#');
    line = fmt::format("[{:<{}}] {}", bar, width, line);
  }
  write_stderr(clear_line + line);
}

}  // namespace qcortex::host
