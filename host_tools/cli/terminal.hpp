#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "host_tools/cli/command.hpp"
#include "host_tools/support/feedback.hpp"

namespace qcortex::host {

/// Notes and progress on stderr: a bar on a terminal, an occasional line elsewhere.
Callbacks terminal_callbacks();

/// Has Ctrl-C, SIGTERM and SIGHUP remove temporary files before they end the program.
void clean_up_on_interrupts();

/// From now on Ctrl-C, SIGTERM and SIGHUP make `interrupted` true, and break off a blocked system
/// call with EINTR. A second Ctrl-C ends the program at once.
void catch_interrupts();

/// Makes the options of `commands` known to `with_flags`.
void register_flags(const std::vector<Command>& commands);

/// A message of the library with its settings spelled as options: `skip_lines` as --skip-lines.
std::string with_flags(std::string_view message);

/// --json and --threads, which every command takes.
Options common_options();

/// The value of --threads, or every available core.
int thread_count(const Arguments& arguments);

/// For the option spelled `flag`, whose file is -.
void check_binary_to_stdout(const Arguments& arguments, const std::string& flag);

/// Prints a command's result on stdout: `figures` as one JSON object with --json, else `words`.
void print_summary(const Arguments& arguments, const nlohmann::ordered_json& figures,
                   std::string_view words);

}  // namespace qcortex::host
