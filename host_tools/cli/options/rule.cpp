#include "host_tools/cli/options/rule.hpp"

#include <fmt/format.h>
#include "host_tools/cli/options/input.hpp"
#include "host_tools/cli/terminal.hpp"

namespace qcortex::host {
namespace {

template <class Names>
std::string choices(const Names& names, std::string_view separator = "|") {
  return fmt::to_string(fmt::join(names, separator));
}

}  // namespace

Options design_options() {
  Options options{
      {"precision", "q16|q8|float", "a fixed-point preset, or the double-precision reference",
       "q16"},
      {"bits", "SIGNAL=N[.F]",
       "give a signal N bits, F of them fraction; repeat for more of " +
           choices(quantity_names(), ", "),
       "", true},
      {"rounding", "[SIGNAL=]MODE",
       "one of " + choices(rounding_names, ", ") + " (default nearest)", "", true},
      {"objective", choices(objective_names()), "the measure of sparseness", "cauchy"},
      {"decorrelation", choices(decorrelation_names),
       "how neurons keep apart (default: constraint, or penalty for --batch or more neurons than "
       "inputs)"},
      {"neurons", "N", "how many neurons learn (default: one per input)"},
      {"window", "N",
       "the fewest patches in an update; this and the constants below default to suit the size and "
       "objective, "
       "and --json shows them"},
      {"anneal", "N", "updates over which the floor under the steps falls"},
      {"fine", "N", "after that, updates until their patches double; 0 for no fine phase"}};
  for (const RuleConstant& each : rule_constants) options.push_back({each.name, "X", each.help});
  options.push_back(
      {"reversal", choices(reversal_names), "what a synapse does when its sign changes"});
  options.push_back(
      {"polarity", "adapt|sparse", "whether a neuron may turn to a sub-Gaussian source"});
  return options;
}

RuleChoices read_rule_choices(const Arguments& arguments) {
  RuleChoices rule{.precision = arguments.choice("precision"),
                   .bits = arguments.list("bits"),
                   .rounding = arguments.list("rounding"),
                   .objective = arguments.choice("objective"),
                   .decorrelation = arguments.choice("decorrelation"),
                   .reversal = arguments.choice("reversal"),
                   .polarity = arguments.choice("polarity"),
                   .batch = arguments.has("batch")};
  if (arguments.has("seed")) rule.seed = read_seed(arguments);
  arguments.read(rule.neurons, "neurons", 1, max_neurons);
  arguments.read(rule.window, "window", 1, max_window);
  arguments.read(rule.anneal, "anneal", 0, 1'000'000'000);
  arguments.read(rule.fine, "fine", 0, 10'000);
  for (const RuleConstant& each : rule_constants) {
    if (arguments.has(each.name)) rule.constants[each.name] = arguments.number(each.name, 0, 255);
  }
  return rule;
}

Options machine_options() {
  return {{"kernel", "NAME",
           "the instruction set, such as portable; results do not depend on it (default: the "
           "fastest)"}};
}

Machine read_machine(const Arguments& arguments) {
  return {arguments.has("kernel") ? kernel_named(arguments.text("kernel")) : 0,
          thread_count(arguments)};
}

}  // namespace qcortex::host
