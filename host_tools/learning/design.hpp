#pragma once

#include <array>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "qcortex/settings.hpp"

namespace qcortex::host {

/// The rule's settings, and the arithmetic that runs them.
struct Design {
  Settings settings;
  bool floating = false;  ///< the double-precision reference, which ignores the formats

  friend bool operator==(const Design&, const Design&) = default;
};

/// One of the six kinds of value whose format can be chosen.
struct Signal {
  std::string_view name;
  Format Formats::*format;
};

inline constexpr std::array<Signal, 6> signals{{{"inputs", &Formats::input},
                                                {"responses", &Formats::response},
                                                {"drives", &Formats::drive},
                                                {"traces", &Formats::trace},
                                                {"weights", &Formats::weight},
                                                {"steps", &Formats::step}}};

inline constexpr std::array<std::string_view, 3> rounding_names{"nearest", "truncate",
                                                                "stochastic"};
inline constexpr std::array<std::string_view, 2> decorrelation_names{"constraint", "penalty"};
inline constexpr std::array<std::string_view, 3> reversal_names{"move", "rest", "undo"};

/// A constant of the rule as a number, and back.
double real(Constant constant);
Constant constant(double value);

/// "float", "q16", "q8", or "custom" for any other formats.
std::string precision_name(const Design& design);

/// Every setting by its option's name, for summaries and files.
nlohmann::ordered_json describe(const Design& design);

/// How many patches the rule needs to finish learning: the default of --patches.
std::uint64_t patches_to_finish(const Settings& settings);

}  // namespace qcortex::host
