#include "host_tools/cli/terminal.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <nlohmann/json.hpp>
#include <set>

#include "host_tools/io/files/output_file.hpp"
#include "host_tools/support/error.hpp"
#include "host_tools/support/parallel.hpp"
#include "host_tools/support/quoting.hpp"

namespace qcortex::host {
namespace {

constexpr const char* clear_line = "\r\033[K";

std::atomic<bool> asked_to_stop = false;
std::set<std::string> flags;

// A closed stderr must not end a run, so the result is ignored.
void write_stderr(const std::string& text) { std::fputs(text.c_str(), stderr); }

void show_note(std::string_view message) {
  write_stderr(fmt::format("{}qcortex: {}\n", isatty(STDERR_FILENO) != 0 ? clear_line : "",
                           printable(with_flags(message))));
}

std::string count_of(const ProgressReport& report) {
  return fmt::format("{}: {}{}", report.task, report.done,
                     report.total == 0 ? "" : fmt::format(" of {}", report.total));
}

void draw_bar(const ProgressReport& report) {
  if (report.seconds < 0.25) return;
  if (report.ended) return write_stderr(clear_line);
  if (report.total == 0) return write_stderr(clear_line + count_of(report));
  constexpr std::uint64_t width = 30;
  const std::string bar(std::min(report.done, report.total) * width / report.total, '#');
  write_stderr(fmt::format("{}[{:<{}}] {}", clear_line, bar, width, count_of(report)));
}

void log_progress(const ProgressReport& report) {
  using Clock = std::chrono::steady_clock;
  static std::atomic<Clock::time_point> next;
  if (report.ended || report.seconds < 2 || Clock::now() < next.load()) return;
  next = Clock::now() + std::chrono::seconds(5);
  write_stderr(count_of(report) + "\n");
}

void handle(int signal, void (*handler)(int)) {
  struct sigaction action {};
  action.sa_handler = handler;
  sigfillset(&action.sa_mask);
  sigaction(signal, &action, nullptr);
}

bool is_ignored(int signal) {
  struct sigaction action {};
  return sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

/// The signal comes again, without a handler, when this one returns.
void end_process(int signal) {
  remove_temporary_files();
  handle(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

Callbacks terminal_callbacks() {
  return {show_note, isatty(STDERR_FILENO) != 0 ? draw_bar : log_progress,
          [] { return asked_to_stop.load(); }};
}

void clean_up_on_interrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (!is_ignored(signal)) handle(signal, end_process);
  }
}

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (signal == SIGHUP && is_ignored(signal)) continue;  // under nohup
    handle(signal, [](int caught) {
      asked_to_stop = true;
      if (caught == SIGINT) handle(SIGINT, end_process);
    });
  }
}

void register_flags(const std::vector<Command>& commands) {
  for (const Command& command : commands) {
    for (const Option& option : command.options) flags.insert(option.long_name());
  }
}

std::string with_flags(std::string_view message) {
  std::string text(message);
  for (auto open = text.find('`'); open != std::string::npos; open = text.find('`', open + 1)) {
    const auto close = text.find('`', open + 1);
    if (close == std::string::npos) break;
    std::string name = text.substr(open + 1, close - open - 1);
    std::ranges::replace(name, '_', '-');
    if (flags.contains(name)) text.replace(open, close - open + 1, "--" + name);
  }
  return text;
}

Options common_options() {
  return {{"threads", "N", "threads to use; results do not depend on it (default: every core)"},
          {"json", "", "print the summary as one JSON object"}};
}

int thread_count(const Arguments& arguments) {
  return arguments.has("threads") ? static_cast<int>(arguments.integer("threads", 1, 256))
                                  : available_cores();
}

void check_binary_to_stdout(const Arguments& arguments, const std::string& flag) {
  if (isatty(STDOUT_FILENO) != 0) fail("{} - writes binary data: pipe it into a program", flag);
  if (arguments.has("json")) fail("--json and {} - cannot share standard output", flag);
}

void print_summary(const Arguments& arguments, const nlohmann::ordered_json& figures,
                   std::string_view words) {
  constexpr auto any_file_name = nlohmann::json::error_handler_t::replace;
  fmt::print("{}\n", arguments.has("json") ? figures.dump(-1, ' ', false, any_file_name)
                                           : printable(with_flags(words)));
}

}  // namespace qcortex::host
