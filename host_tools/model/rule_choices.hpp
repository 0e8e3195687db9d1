#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include "host_tools/model/design.hpp"

namespace qcortex::host {

struct Whitening;

/// What a user asks of the rule. Whatever is left out suits the size of the network.
struct RuleChoices {
  std::optional<std::string> precision = {};  ///< "q16", "q8" or "float"
  std::vector<std::string> bits = {};         ///< such as "weights=12" or "inputs=8.4,steps=6"
  std::vector<std::string> rounding = {};     ///< such as "truncate" or "weights=stochastic"
  std::optional<std::string> objective = {};
  std::optional<std::string> decorrelation = {};
  std::optional<std::string> reversal = {};
  std::optional<std::string> polarity = {};
  bool batch = false;                      ///< the paper's protocol
  std::optional<std::uint32_t> seed = {};  ///< 1
  std::optional<int> neurons = {};         ///< one for each input
  std::optional<std::uint32_t> window = {};
  std::optional<std::uint32_t> anneal = {};
  std::optional<std::uint32_t> fine = {};
  std::map<std::string, double> constants = {};  ///< by their names in `rule_constants`
};

/// What the defaults may count on in the rows of a file.
enum class Content {
  unknown,
  recording,      ///< real sources are often faint, and take long to fall into place
  clear_sources,  ///< a recording whose sources `rehearse` finds at once
};

/// `Content::recording` if the whitening, which may be null, is of signals.
Content content_under(const Whitening* whitening);

/// Refuses a design that the core cannot run, naming the cause. `rows` are those of a file that
/// will be shuffled and repeated, or 0.
Design make_design(const RuleChoices& choices, int inputs, std::uint64_t rows = 0,
                   Content content = Content::unknown);

/// Refuses choices that contradict `saved`, the design of a model that is to go on learning.
void require_same_design(const RuleChoices& choices, const Design& saved);

std::vector<std::string_view> objective_names();
std::vector<std::string_view> quantity_names();

/// The index of one of this processor's kernels.
int kernel_named(std::string_view name);

}  // namespace qcortex::host
