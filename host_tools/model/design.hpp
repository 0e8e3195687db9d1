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
struct Quantity {
  std::string_view name;
  Format Formats::*format;
};

inline constexpr std::array<Quantity, 6> quantities{{{"inputs", &Formats::input},
                                                     {"responses", &Formats::response},
                                                     {"drives", &Formats::drive},
                                                     {"traces", &Formats::trace},
                                                     {"weights", &Formats::weight},
                                                     {"steps", &Formats::step}}};

inline constexpr std::array<std::string_view, 3> rounding_names{"nearest", "truncate",
                                                                "stochastic"};
inline constexpr std::array<std::string_view, 2> decorrelation_names{"constraint", "penalty"};
inline constexpr std::array<std::string_view, 3> reversal_names{"move", "rest", "undo"};

/// A real-valued setting, and the option that sets it.
struct RuleConstant {
  const char* name;
  Constant Settings::*value;
  const char* help;
};

inline constexpr std::array<RuleConstant, 9> rule_constants{{
    {"growth", &Settings::growth, "factor on a step whose sign repeats"},
    {"shrink", &Settings::shrink, "factor on a step whose sign changes"},
    {"first-step", &Settings::first_step, "every step at the start"},
    {"first-floor", &Settings::first_floor, "least step at the start"},
    {"last-floor", &Settings::last_floor, "least step once the floor has fallen"},
    {"ceiling", &Settings::ceiling, "greatest step"},
    {"carry", &Settings::carry, "share of what a sign leaves out that stays in the trace"},
    {"contrast-limit", &Settings::contrast_limit, "longer patches are scaled down to this length"},
    {"lambda", &Settings::lambda, "strength of the penalty"},
}};

/// A constant of the rule as a number, and back.
double real(Constant constant);
Constant constant(double value);

/// Refuses settings that the core cannot run, naming the cause.
void require_sound(const Settings& settings);

Settings with_q16_formats(Settings settings);

/// A preset as recordings have it. The few bits of `q8`'s drives would cost a source that rests at
/// a few levels up to 3 dB.
Formats with_fine_drives(Formats formats, Objective objective);

/// "float", "q16", "q8", or "custom" for any other formats.
std::string precision_name(const Design& design);

/// Every setting by its option's name, for summaries and files.
nlohmann::ordered_json describe(const Design& design);

/// The fewest patches with which the rule can finish learning.
std::uint64_t patches_to_finish(const Settings& settings);

/// How many different patches of images it takes not to overfit.
std::uint32_t distinct_patches_needed(const Settings& settings);

}  // namespace qcortex::host
