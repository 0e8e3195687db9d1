#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

namespace qcortex::host {

/// The one definition of an option. Parsing, --help, the manual page and completion all read it.
struct Option {
  std::string name;   ///< "seed", or "output,o" with a short form
  std::string value;  ///< "N", "FILE", "DIR" or "a|b|c" (checked when parsing); empty for a switch
  std::string help;
  std::string fallback = {};  ///< the default, if it is a constant
  bool repeats = false;

  std::string long_name() const { return name.substr(0, name.find(',')); }
};

using Options = std::vector<Option>;

Options join(std::initializer_list<Options> groups);

class Arguments;

struct Command {
  std::string name;
  std::string usage;  ///< what follows the name, such as "INPUT... -o model.npz"
  std::string summary;
  std::string example;
  Options options;
  int (*run)(const Arguments&);  ///< returns the exit status
};

/// A parsed command line. Each getter refuses a missing or malformed value, naming the option.
class Arguments {
 public:
  using Values = std::map<std::string, std::vector<std::string>>;

  /// Parses the words after the command's name.
  Arguments(const Command& command, const std::vector<std::string>& words);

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
  /// These two are empty unless the option is given.
  std::optional<std::string> choice(const std::string& name) const;
  std::string path(const std::string& name) const;

  /// Changes `setting` only if the option is given: to a whole number if the limits are whole.
  template <class Setting, class Least, class Most>
  void read(Setting& setting, const std::string& name, Least least, Most most) const {
    if constexpr (std::is_integral_v<std::common_type_t<Least, Most>>) {
      if (has(name)) setting = integer(name, least, most);
    } else {
      if (has(name)) setting = number(name, least, most);
    }
  }

  void refuse_both(const std::string& one, const std::string& other) const;
  /// Refuses each of `options` unless one of `needs` is given too.
  void refuse_without(const std::vector<std::string>& needs,
                      const std::vector<std::string>& options) const;

 private:
  std::vector<std::string> inputs_;
  Values given_;
  Values fallbacks_;
};

std::string command_help(const Command& command);
std::string version();
std::string program_help(const std::vector<Command>& commands);
/// qcortex(1), in roff.
std::string manual_page(const std::vector<Command>& commands);
std::string bash_completion(const std::vector<Command>& commands);

}  // namespace qcortex::host
