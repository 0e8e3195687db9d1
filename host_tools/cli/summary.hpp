#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string_view>

#include "host_tools/cli/command.hpp"

namespace qcortex::host {

/// --json and --threads, which every command takes.
Options common_options();

/// The value of --threads, or every available core.
int thread_count(const Arguments& arguments);

/// Prints a command's result on stdout: `figures` as one JSON object with --json, else `words`.
void print_summary(const Arguments& arguments, const nlohmann::ordered_json& figures,
                   std::string_view words);

}  // namespace qcortex::host
