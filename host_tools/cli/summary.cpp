#include "host_tools/cli/summary.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "host_tools/cli/terminal.hpp"
#include "host_tools/support/parallel.hpp"
#include "host_tools/support/quoting.hpp"

namespace qcortex::host {

Options common_options() {
  return {{"threads", "N", "threads to use; results do not depend on it (default: every core)"},
          {"json", "", "print the summary as one JSON object"}};
}

int thread_count(const Arguments& arguments) {
  return arguments.has("threads") ? static_cast<int>(arguments.integer("threads", 1, 256))
                                  : available_cores();
}

void print_summary(const Arguments& arguments, const nlohmann::ordered_json& figures,
                   std::string_view words) {
  constexpr auto any_file_name = nlohmann::json::error_handler_t::replace;
  fmt::print("{}\n", arguments.has("json") ? figures.dump(-1, ' ', false, any_file_name)
                                           : printable(with_flags(words)));
}

}  // namespace qcortex::host
