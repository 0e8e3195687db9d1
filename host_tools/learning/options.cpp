#include "host_tools/learning/options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>

#include "host_tools/cli/summary.hpp"
#include "host_tools/learning/batch.hpp"
#include "host_tools/learning/word_length.hpp"
#include "host_tools/stream/open_feed.hpp"
#include "host_tools/support/error.hpp"
#include "qcortex/engine.hpp"

namespace qcortex::host {
namespace {

template <class Names>
std::string choices(const Names& names, std::string_view separator = "|") {
  return fmt::to_string(fmt::join(names, separator));
}

template <class Names>
int index_of(const Names& names, std::string_view name, std::string_view option) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) fail("--{}: '{}' is not one of {}", option, name, choices(names, ", "));
  return static_cast<int>(found - names.begin());
}

template <class Choice, class Names>
Choice chosen(const Arguments& arguments, const std::string& option, const Names& names) {
  return static_cast<Choice>(index_of(names, arguments.text(option), option));
}

template <class Name>
std::vector<std::string_view> names_of(std::size_t count, Name name) {
  std::vector<std::string_view> names(count);
  for (int i = 0; i < static_cast<int>(count); ++i) names[i] = name(i);
  return names;
}

auto objective_names() {
  return names_of(objective_count,
                  [](int i) { return definition(static_cast<Objective>(i)).name; });
}

auto signal_names() {
  return names_of(signals.size(), [](int i) { return signals[i].name; });
}

/// "12" or "12.10".
void read_bits(std::string_view text, WordLength& length) {
  const char* end = text.data() + text.size();
  std::int8_t bits = 0;
  auto read = std::from_chars(text.data(), end, bits);
  if (read.ec == std::errc{} && read.ptr != end && *read.ptr == '.') {
    std::int8_t fraction = 0;
    read = std::from_chars(read.ptr + 1, end, fraction);
    length.fraction = fraction;
  }
  if (read.ec != std::errc{} || read.ptr != end || bits < 2 || bits > 32) {
    fail("--bits takes SIGNAL=N or SIGNAL=N.F, for 2 to 32 bits of which F are fraction, not '{}'",
         text);
  }
  length.bits = bits;
}

/// Calls `read(text, length)` for each SIGNAL=TEXT of `option`. A bare TEXT goes to every signal.
template <class Read>
void read_assignments(const Arguments& arguments, const std::string& option, WordLengths& lengths,
                      Read read) {
  for (const std::string& list : arguments.list(option)) {
    for (std::size_t start = 0, end = 0; end != std::string::npos; start = end + 1) {
      end = list.find(',', start);
      const std::string item = list.substr(start, end - start);
      const std::size_t equals = item.find('=');
      if (equals != std::string::npos) {
        read(item.substr(equals + 1),
             lengths[index_of(signal_names(), item.substr(0, equals), option)]);
      } else if (option == "rounding") {
        for (WordLength& length : lengths) read(item, length);
      } else {
        fail("--{} takes SIGNAL=N, such as weights=12, not '{}'", option, item);
      }
    }
  }
}

WordLengths read_word_lengths(const Arguments& arguments) {
  WordLengths lengths;
  read_assignments(arguments, "bits", lengths, read_bits);
  read_assignments(arguments, "rounding", lengths, [](std::string_view text, WordLength& length) {
    length.rounding = static_cast<Rounding>(index_of(rounding_names, text, "rounding"));
  });
  return lengths;
}

/// A default gives way to a constant that the user chose, so that the steps' limits stay in order.
void make_room(const Arguments& arguments, Settings& s) {
  if (!arguments.has("ceiling")) {
    s.ceiling = std::max({s.ceiling, s.first_step, s.first_floor, s.last_floor});
  }
  if (!arguments.has("first-step")) s.first_step = std::min(s.first_step, s.ceiling);
  if (!arguments.has("first-floor")) {
    s.first_floor = std::max(std::min(s.first_floor, s.first_step), s.last_floor);
    s.first_floor = std::min(s.first_floor, s.ceiling);
  }
  if (!arguments.has("last-floor")) s.last_floor = std::min(s.last_floor, s.first_floor);
}

void read_constants(const Arguments& arguments, Settings& s) {
  if (arguments.has("window")) s.window = arguments.integer("window", 1, max_window);
  if (arguments.has("anneal")) s.anneal = arguments.integer("anneal", 0, 1'000'000'000);
  if (arguments.has("polarity")) s.adapt_polarity = arguments.text("polarity") == "adapt";
  if (arguments.has("reversal")) {
    s.reversal = chosen<Reversal>(arguments, "reversal", reversal_names);
  }
  for (const RuleConstant& each : rule_constants) {
    if (arguments.has(each.name)) s.*each.value = constant(arguments.number(each.name, 0, 255));
  }
  make_room(arguments, s);
}

}  // namespace

Options design_options() {
  Options options{
      {"precision", "q16|q8|float", "a fixed-point preset, or the double-precision reference",
       "q16"},
      {"bits", "SIGNAL=N[.F]",
       "give a signal N bits, F of them fraction; repeat for more of " +
           choices(signal_names(), ", "),
       "", true},
      {"rounding", "[SIGNAL=]MODE",
       "one of " + choices(rounding_names, ", ") + " (default nearest)", "", true},
      {"objective", choices(objective_names()), "the measure of sparseness", "cauchy"},
      {"decorrelation", choices(decorrelation_names),
       "how neurons keep apart (default: constraint, or penalty for --batch or more neurons than "
       "inputs)"},
      {"neurons", "N", "how many neurons learn (default: one per input)"},
      {"window", "N",
       "patches per update; this and the constants below default to suit the size and objective, "
       "and --json shows them"},
      {"anneal", "N", "updates over which the floor under the steps falls"}};
  for (const RuleConstant& each : rule_constants) options.push_back({each.name, "X", each.help});
  options.push_back(
      {"reversal", choices(reversal_names), "what a synapse does when its sign changes"});
  options.push_back(
      {"polarity", "adapt|sparse", "whether a neuron may turn to a sub-Gaussian source"});
  return options;
}

Design read_design(const Arguments& arguments, int inputs) {
  if (inputs > max_inputs) fail("{} inputs are too many: the limit is {}", inputs, max_inputs);
  const std::string precision = arguments.text("precision");
  const int neurons = arguments.has("neurons")
                          ? static_cast<int>(arguments.integer("neurons", 1, max_neurons))
                          : inputs;
  const bool batch = arguments.has("batch");
  auto decorrelation =
      batch || neurons > inputs ? Decorrelation::penalty : Decorrelation::constraint;
  if (arguments.has("decorrelation")) {
    decorrelation = chosen<Decorrelation>(arguments, "decorrelation", decorrelation_names);
  }
  Settings settings =
      default_settings(inputs, neurons, precision == "q8" ? Precision::q8 : Precision::q16,
                       chosen<Objective>(arguments, "objective", objective_names()), decorrelation);
  if (batch) settings = full_batch(settings);
  settings.seed = read_seed(arguments);
  read_constants(arguments, settings);
  if (arguments.has("lambda") && decorrelation != Decorrelation::penalty) {
    fail("--lambda needs --decorrelation penalty");
  }
  if (arguments.has("bits") || arguments.has("rounding")) {
    if (precision == "float") fail("--bits and --rounding need --precision q16 or q8");
    settings.formats = with_word_lengths(settings, read_word_lengths(arguments));
  }
  require_sound(settings);
  return {settings, precision == "float"};
}

void require_same_design(const Arguments& arguments, const Design& saved) {
  const auto old = describe(saved);
  const auto given = [&](const std::string& key) {
    if (key == "formats") return arguments.has("bits") || arguments.has("rounding");
    return arguments.has(key);
  };
  const auto asked = describe(read_design(arguments, saved.settings.inputs));
  for (const auto& [key, value] : asked.items()) {
    if (given(key) && old.value(key, nlohmann::ordered_json()) != value) {
      fail(
          "--resume keeps the saved settings, and '{}' differs from them; to start afresh from the "
          "saved weights, use --weights",
          key);
    }
  }
}

Options machine_options() {
  return {{"kernel", "NAME",
           "the instruction set, such as portable; results do not depend on it (default: the "
           "fastest)"}};
}

Machine read_machine(const Arguments& arguments) {
  const int kernel = arguments.has("kernel")
                         ? chosen<int>(arguments, "kernel", names_of(kernel_count(), kernel_name))
                         : 0;
  return {kernel, thread_count(arguments)};
}

}  // namespace qcortex::host
