#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>

#include "host_tools/cli/command.hpp"
#include "host_tools/cli/terminal.hpp"
#include "host_tools/support/error.hpp"
#include "host_tools/support/feedback.hpp"

namespace qcortex::host {

// These are defined in commands/.
Command demo_command(), whiten_command(), stream_command(), learn_command(), track_command(),
    show_command(), encode_command(), compare_command(), sweep_command(), golden_command(),
    rtl_command(), paper_command(), export_command();

namespace {

bool is_help(const std::string& word) { return word == "--help" || word == "-h"; }

int print(const std::string& text) {
  fmt::print("{}", text);
  return 0;
}

int dispatch(const std::vector<Command>& commands, const std::vector<std::string>& words) {
  if (words.empty()) fail("no command given\n{}", program_help(commands));
  const std::string& name = words.front();
  if (is_help(name)) return print(program_help(commands));
  if (name == "--version") return print(version());
  if (name == "--manual") return print(manual_page(commands));
  if (name == "--completion") return print(bash_completion(commands));

  const auto command = std::ranges::find(commands, name, &Command::name);
  if (command == commands.end()) fail("unknown command '{}'; see 'qcortex --help'", name);
  if (std::ranges::any_of(words, is_help)) return print(command_help(*command));
  return command->run({*command, {words.begin() + 1, words.end()}});
}

/// Turns any failure into a message and status 2.
int run_program(const std::vector<std::string>& words) {
  // The help lists them in this order.
  const std::vector<Command> commands{
      demo_command(), whiten_command(), stream_command(),  learn_command(), track_command(),
      show_command(), encode_command(), compare_command(), sweep_command(), golden_command(),
      rtl_command(),  paper_command(),  export_command()};
  // A closed pipe or a file size limit then fails the write, which names the cause.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  clean_up_on_interrupts();
  register_flags(commands);
  const Callbacks callbacks = terminal_callbacks();
  const CallbackScope scope(callbacks);
  try {
    const int status = dispatch(commands, words);
    if (std::fflush(stdout) != 0) fail("cannot write standard output: {}", std::strerror(errno));
    return status;
  } catch (const std::bad_alloc&) {
    note("out of memory");
  } catch (const std::exception& error) {
    note(error.what());
  }
  return 2;
}

}  // namespace
}  // namespace qcortex::host

int main(int argc, char** argv) { return qcortex::host::run_program({argv + 1, argv + argc}); }
