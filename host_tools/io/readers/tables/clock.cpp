#include "host_tools/io/readers/tables/layout.hpp"

#include <cmath>

#include "host_tools/io/readers/text.hpp"

namespace qcortex::host::tables {
namespace {

/// "Time (ms)" is "time" and "ms".
std::pair<std::string, std::string> word_and_unit(std::string_view name) {
  const std::string lower = lower_case(name);
  const auto word_end = std::ranges::find_if_not(lower, is_letter);
  std::string unit(word_end, lower.end());
  std::erase_if(
      unit, [](char c) { return std::string_view(" _/.()[]").find(c) != std::string_view::npos; });
  return {{lower.begin(), word_end}, unit};
}

/// Steps are taken over several rows, which evens out jitter and rounding. A few rows may be lost.
bool rises_evenly(const Runs& runs) {
  constexpr std::size_t span = 8;
  std::vector<double> steps;
  for (const std::vector<double>& run : runs) {
    for (std::size_t row = span; row < run.size(); ++row)
      steps.push_back(run[row] - run[row - span]);
  }
  if (steps.empty()) return false;
  std::ranges::sort(steps);
  const std::size_t tail = steps.size() / 20;
  return steps[tail] > 0 && steps[steps.size() - 1 - tail] <= 1.27 * steps[tail];
}

}  // namespace

bool names_a_clock(std::string_view name) {
  const auto [word, unit] = word_and_unit(name);
  if (is_one_of(word, {"t", "n", "s", "ms", "no", "id"})) {
    if (unit.empty()) return !is_one_of(name, {"T", "N", "S", "NO"});  // as quantities are named
    return is_one_of(unit, {"s", "sec", "ms", "us", "ns", "min"});
  }
  return word.starts_with("time") || word.ends_with("time") || word.starts_with("zeit") ||
         is_one_of(word, {"sec", "seconds", "millis", "micros", "elapsed", "date", "index", "idx",
                          "row", "sample", "samples", "frame", "tick", "counter", "unnamed"});
}

IsClock judge_clock(const Runs& runs, std::optional<std::string_view> name) {
  constexpr std::size_t least_rises = 9;  // chance sorts ten values once in three million
  std::size_t rises = 0;
  std::size_t falls = 0;
  std::vector<double> all;
  for (const std::vector<double>& run : runs) {
    for (std::size_t row = 1; row < run.size(); ++row) {
      rises += run[row] > run[row - 1] ? 1 : 0;
      falls += run[row] < run[row - 1] ? 1 : 0;
    }
    all.insert(all.end(), run.begin(), run.end());
  }
  if (name && (name->empty() || names_a_clock(*name))) {  // it may start again with each trial
    const auto moves = [](auto& run) { return run.size() < 2 || run.back() >= run.front(); };
    const bool all_along = 4 * std::ranges::count_if(runs, moves) >= 3 * (std::ssize(runs) - 1);
    return rises > 0 && 10 * falls <= rises && all_along ? IsClock::yes : IsClock::no;
  }
  if (rises < least_rises || !std::ranges::is_sorted(all)) return IsClock::no;
  if (rises_evenly(runs)) return IsClock::yes;
  return name ? IsClock::no : IsClock::unclear;
}

std::optional<double> rate_of_clock(const Runs& runs, std::string_view name) {
  const std::vector<double>& run = runs.front();
  if (!rises_evenly({run}) || !std::ranges::is_sorted(run)) return {};
  const double step = (run.back() - run.front()) / static_cast<double>(run.size() - 1);
  const auto [word, unit] = word_and_unit(name);
  const std::string& stated = unit.empty() ? word : unit;
  const bool milliseconds = is_one_of(stated, {"ms", "millis"});
  if (!milliseconds && !is_one_of(stated, {"s", "sec", "seconds"}) &&
      !(unit.empty() && step < 0.9)) {
    return {};
  }
  const double rate = (milliseconds ? 1000 : 1) / step;
  return std::abs(rate - std::round(rate)) < 1e-3 * rate ? std::round(rate) : rate;
}

}  // namespace qcortex::host::tables
