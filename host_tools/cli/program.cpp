#include "host_tools/cli/program.hpp"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>

#include "host_tools/cli/manual.hpp"
#include "host_tools/cli/terminal.hpp"
#include "host_tools/support/error.hpp"
#include "host_tools/support/feedback.hpp"
#include "qcortex/engine.hpp"

namespace qcortex::host {
namespace {

bool is_help(const std::string& word) { return word == "--help" || word == "-h"; }

int print(const std::string& text) {
  fmt::print("{}", text);
  return 0;
}

std::string version() {
  std::string text = "qcortex " QCORTEX_VERSION "\nkernels:";
  for (int kernel = 0; kernel < kernel_count(); ++kernel) {
    text.append(" ").append(kernel_name(kernel));
  }
  return text + "\n";
}

int dispatch(const std::vector<Command>& commands, const std::vector<std::string>& words) {
  if (words.empty()) fail("no command given\n{}", program_help(commands));
  const std::string& name = words.front();
  if (is_help(name)) return print(program_help(commands));
  if (name == "--version") return print(version());
  if (name == "--manual") return print(manual_page(commands));
  if (name == "--completion") return print(bash_completion(commands));

  const auto command = std::find_if(commands.begin(), commands.end(),
                                    [&](const Command& known) { return known.name == name; });
  if (command == commands.end()) fail("unknown command '{}'; see 'qcortex --help'", name);
  if (std::any_of(words.begin(), words.end(), is_help)) return print(command_help(*command));
  return command->run(parse(*command, {words.begin() + 1, words.end()}));
}

}  // namespace

int run_program(const std::vector<Command>& commands, const std::vector<std::string>& words) {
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

}  // namespace qcortex::host
