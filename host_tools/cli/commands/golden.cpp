#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "host_tools/cli/options/rule.hpp"
#include "host_tools/cli/options/vectors.hpp"
#include "host_tools/cli/summary.hpp"

namespace qcortex::host {
namespace {

int run(const Arguments& arguments) {
  const std::string folder = arguments.text("output");
  const VectorPlan plan = read_vector_plan(arguments);
  const GoldenSet set = write_golden_vectors(plan.start, *plan.feed, plan.windows,
                                             read_machine(arguments).kernel, folder);
  nlohmann::ordered_json figures{{"output", folder}};
  const std::string words = describe_vectors(plan, set, figures);
  print_summary(arguments, figures, fmt::format("Wrote to {}: {}", folder, words));
  return 0;
}

}  // namespace

Command golden_command() {
  const Options own{{"output,o", "DIR", "the folder for the $readmemh files and the settings"}};
  return {"golden",
          "[INPUT...] -o DIR",
          "write each stage's integers, for a hardware test bench",
          "qcortex golden photos --precision q8 --neurons 8 -o vectors",
          join({own, vector_options(), machine_options(), common_options()}),
          run};
}

}  // namespace qcortex::host
