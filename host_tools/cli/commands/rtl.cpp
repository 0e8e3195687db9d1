#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "host_tools/cli/options/hardware.hpp"
#include "host_tools/cli/options/vectors.hpp"
#include "host_tools/cli/summary.hpp"
#include "host_tools/device/rtl/cost.hpp"

namespace qcortex::host {
namespace {

std::string describe_cost(const Cost& cost, nlohmann::ordered_json& figures) {
  std::string words = "\non an iCE40 UP5K:";
  for (const Resource& resource : cost.resources) {
    figures[resource.name] = resource.used;
    std::string name = resource.name;
    std::ranges::replace(name, '_', ' ');
    words += fmt::format("\n  {:<18} {:>6} of {}", name, resource.used, resource.available);
  }
  figures["cycles_per_sample"] = cost.cycles_per_sample;
  figures["fits"] = cost.megahertz.has_value();
  words += fmt::format("\n  {:<18} {:>6}", "cycles per sample", cost.cycles_per_sample);
  if (!cost.megahertz) return words + "\nIt does not fit, so it has no clock.";
  const auto rate = static_cast<int>(*cost.megahertz * 1e6 / cost.cycles_per_sample);
  figures["megahertz"] = *cost.megahertz;
  figures["samples_per_second"] = rate;
  return words + fmt::format("\n  {:<18} {:>6.1f} MHz\n  {:<18} {:>6}", "clock", *cost.megahertz,
                             "samples per second", rate);
}

int run(const Arguments& arguments) {
  const std::string folder = arguments.text("output");
  if (arguments.has("cost")) require_cost_tools();
  const VectorPlan plan = read_vector_plan(arguments);
  const Hardware hardware = read_hardware(arguments, plan.start.design);
  const GoldenSet set =
      write_design_and_vectors(hardware, plan.start, *plan.feed, plan.windows, folder);

  const Settings& settings = hardware.settings;
  nlohmann::ordered_json figures{{"output", folder},
                                 {"inputs", settings.inputs},
                                 {"neurons", settings.neurons},
                                 {"physical_neurons", hardware.physical_neurons}};
  std::string words = fmt::format(
      "Wrote to {}: a {} x {} layer ({}), physical neurons: {}\n'make' there runs its bench: ",
      folder, settings.neurons, settings.inputs, precision_name(plan.start.design),
      hardware.physical_neurons);
  words += describe_vectors(plan, set, figures);
  if (arguments.has("cost"))
    words += describe_cost(measure_cost(hardware, folder), figures["cost"]);
  print_summary(arguments, figures, words);
  return 0;
}

}  // namespace

Command rtl_command() {
  const Options own{
      {"output,o", "DIR", "the folder for the design, its bench and a Makefile"},
      physical_neurons_option(),
      {"cost", "", "run Yosys and nextpnr, and report area and speed on an iCE40 UP5K"}};
  return {"rtl",
          "[model.npz] [INPUT...] -o DIR",
          "write the layer as synthesisable Verilog, with a self-checking bench",
          "qcortex rtl --dim 16 --precision q8 --cost -o layer",
          join({own, vector_options(), common_options()}),
          run};
}

}  // namespace qcortex::host
