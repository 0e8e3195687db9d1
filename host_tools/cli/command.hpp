#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <string>
#include <vector>

namespace qcortex::host {

/// The one definition of an option. Parsing, --help, the manual page and completion all read it.
struct Option {
  std::string name;   ///< "seed", or "output,o" with a short form
  std::string value;  ///< "N", "FILE", "DIR" or "a|b|c" (checked when parsing); empty for a switch
  std::string help;
  std::string fallback = {};  ///< the default, if it is a constant
  bool repeats = false;
};

using Options = std::vector<Option>;

Options join(std::initializer_list<Options> groups);

/// A parsed command line. Each getter refuses a missing or malformed value, naming the option.
class Arguments {
 public:
  using Values = std::map<std::string, std::vector<std::string>>;

  Arguments(std::vector<std::string> inputs, Values given, Values fallbacks);

  const std::vector<std::string>& inputs() const { return inputs_; }
  /// Whether the user gave the option; a default does not count.
  bool has(const std::string& name) const { return given_.contains(name); }
  const Values& given() const { return given_; }
  /// As if the user had given the option, unless they have.
  void assume(const std::string& name, std::vector<std::string> values) {
    given_.emplace(name, std::move(values));
  }

  std::string text(const std::string& name) const;
  std::vector<std::string> list(const std::string& name) const;
  std::int64_t integer(const std::string& name, std::int64_t least, std::int64_t most) const;
  double number(const std::string& name, double least, double most) const;

 private:
  std::vector<std::string> inputs_;
  Values given_;
  Values fallbacks_;
};

struct Command {
  std::string name;
  std::string usage;  ///< what follows the name, such as "INPUT... -o model.npz"
  std::string summary;
  std::string example;
  Options options;
  int (*run)(const Arguments&);  ///< returns the exit status
};

/// Parses the words after the command's name.
Arguments parse(const Command& command, const std::vector<std::string>& words);

/// The options of `command` as a table for --help.
std::string describe_options(const Command& command);

}  // namespace qcortex::host
