#include "host_tools/io/readers/tables/axis_column.hpp"

#include "host_tools/io/readers/text.hpp"

namespace qcortex::host::tables {
namespace {

/// Chance sorts this many values once in three million.
constexpr std::size_t least_unnamed_rows = 10;

bool names_an_axis(std::string_view name) {
  const std::string lower = lower_case(name);
  const std::string_view word(lower.begin(), std::ranges::find_if_not(lower, is_letter));
  return name.empty() || word.starts_with("time") || word.ends_with("time") ||
         is_one_of(word, {"t",      "n",       "s",       "ms",    "sec",  "seconds", "millis",
                          "micros", "elapsed", "date",    "index", "idx",  "id",      "no",
                          "row",    "sample",  "samples", "frame", "tick", "counter", "unnamed"});
}

/// Allows for jitter, rounding and a few lost rows.
bool are_even(std::vector<double> steps) {
  std::ranges::sort(steps);
  const std::size_t tail = steps.size() / 20;
  return steps[steps.size() - 1 - tail] <= 3 * steps[tail];
}

}  // namespace

IsAxis judge_axis(const std::vector<double>& head, const std::vector<double>& probes,
                  std::optional<std::string_view> name) {
  std::vector<double> rises;
  std::size_t falls = 0;
  for (std::size_t row = 1; row < head.size(); ++row) {
    if (head[row] > head[row - 1]) rises.push_back(head[row] - head[row - 1]);
    if (head[row] < head[row - 1]) ++falls;
  }
  if (rises.empty()) return IsAxis::no;
  // A named clock may start again with each trial.
  if (name && names_an_axis(*name)) return 10 * falls <= rises.size() ? IsAxis::yes : IsAxis::no;

  const bool always_rises = falls == 0 && std::ranges::is_sorted(probes) &&
                            (probes.empty() || probes.front() >= head.back());
  if (!always_rises || rises.size() + 1 < least_unnamed_rows) return IsAxis::no;
  if (are_even(rises)) return IsAxis::yes;
  return name ? IsAxis::no : IsAxis::unclear;
}

}  // namespace qcortex::host::tables
