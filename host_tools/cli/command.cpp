#include "host_tools/cli/command.hpp"

#include <fmt/ostream.h>

#include <algorithm>
#include <boost/program_options.hpp>
#include <charconv>
#include <cmath>

#include "host_tools/io/files/output_check.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

namespace po = boost::program_options;

po::options_description describe(const Command& command) {
  po::options_description description("Options", 100, 60);
  for (const Option& option : command.options) {
    const std::string help =
        option.help + (option.fallback.empty() ? "" : " (default " + option.fallback + ")");
    if (option.value.empty()) {
      description.add_options()(option.name.c_str(), help.c_str());
    } else {
      description.add_options()(option.name.c_str(),
                                po::value<std::string>()->value_name(option.value), help.c_str());
    }
  }
  return description;
}

void check(const Option& option, const std::vector<std::string>& values) {
  if (values.size() > 1 && !option.repeats) fail("--{} is given twice", option.long_name());
  if (option.value.find('|') == std::string::npos) return;
  for (const std::string& value : values) {
    if (value.find('|') != std::string::npos ||
        ("|" + option.value + "|").find("|" + value + "|") == std::string::npos) {
      fail("--{} must be one of {}, not '{}'", option.long_name(), option.value, value);
    }
  }
}

double to_number(const std::string& text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc{} && end == text.data() + text.size() ? value : NAN;
}

/// A shell turns -o day*.csv into an output and inputs.
void refuse_patterns_as_outputs(const std::vector<po::option>& words) {
  for (std::size_t i = 0; i + 1 < words.size(); ++i) {
    const std::string& name = words[i].string_key;
    if ((name != "output" && name != "reconstruct") || words[i + 1].position_key < 0) continue;
    if (may_come_from_pattern(words[i].value.front(), words[i + 1].value.front())) {
      fail(
          "--{} would replace {}, which looks like the first of the inputs; name the output, or "
          "put it after the inputs",
          name, words[i].value.front());
    }
  }
}

}  // namespace

Options join(std::initializer_list<Options> groups) {
  Options all;
  for (const Options& group : groups) all.insert(all.end(), group.begin(), group.end());
  return all;
}

Arguments::Arguments(const Command& command, const std::vector<std::string>& words) {
  const auto description = describe(command);
  try {
    namespace style = po::command_line_style;
    const auto parsed = po::command_line_parser(words)
                            .options(description)
                            .style(style::default_style & ~style::allow_guessing)
                            .run();
    for (const auto& word : parsed.options) {
      auto& values = word.position_key >= 0 ? inputs_ : given_[word.string_key];
      values.push_back(word.value.empty() ? "" : word.value.front());
    }
    refuse_patterns_as_outputs(parsed.options);
  } catch (const po::error& error) {
    fail("{}; see 'qcortex {} --help'", error.what(), command.name);
  }
  for (const Option& option : command.options) {
    const std::string name = option.long_name();
    if (has(name)) check(option, given_.at(name));
    if (!option.fallback.empty()) fallbacks_[name] = {option.fallback};
  }
}

std::vector<std::string> Arguments::list(const std::string& name) const {
  if (has(name)) return given_.at(name);
  return fallbacks_.contains(name) ? fallbacks_.at(name) : std::vector<std::string>{};
}

std::string Arguments::text(const std::string& name) const {
  const auto values = list(name);
  if (values.empty()) fail("--{} is required", name);
  return values.front();
}

std::int64_t Arguments::integer(const std::string& name, std::int64_t least,
                                std::int64_t most) const {
  const double value = to_number(text(name));  // as a double, so that 1e7 is accepted
  constexpr double exact_limit = 0x1p53;
  if (!(std::abs(value) <= exact_limit) || value != std::floor(value) ||
      static_cast<std::int64_t>(value) < least || static_cast<std::int64_t>(value) > most) {
    fail("--{} must be a whole number from {} to {}, not '{}'", name, least, most, text(name));
  }
  return static_cast<std::int64_t>(value);
}

double Arguments::number(const std::string& name, double least, double most) const {
  const double value = to_number(text(name));
  if (!(value >= least && value <= most)) {
    fail("--{} must be a number from {} to {}, not '{}'", name, least, most, text(name));
  }
  return value;
}

std::optional<std::string> Arguments::choice(const std::string& name) const {
  return has(name) ? std::optional(text(name)) : std::nullopt;
}

std::string Arguments::path(const std::string& name) const {
  if (choice(name) == "") fail("--{} needs a file", name);
  return choice(name).value_or("");
}

void Arguments::refuse_both(const std::string& one, const std::string& other) const {
  if (has(one) && has(other)) fail("give --{} or --{}, not both", one, other);
}

void Arguments::refuse_without(const std::vector<std::string>& needs,
                               const std::vector<std::string>& options) const {
  if (std::ranges::any_of(needs, [&](const std::string& need) { return has(need); })) return;
  for (const std::string& option : options) {
    if (has(option)) fail("--{} needs --{}", option, fmt::join(needs, " or --"));
  }
}

std::string command_help(const Command& command) {
  return fmt::format("Usage: qcortex {} {} [OPTIONS]\n\n{}\n\n{}\nExample:\n  {}\n", command.name,
                     command.usage, command.summary, fmt::streamed(describe(command)),
                     command.example);
}

}  // namespace qcortex::host
