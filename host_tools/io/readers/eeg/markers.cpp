#include "host_tools/io/readers/eeg/markers.hpp"

#include <cmath>

#include "host_tools/io/readers/text.hpp"

namespace qcortex::host {

bool names_triggers(std::string_view name) {
  const std::string lower = lower_case(name);
  const std::string_view word(lower.begin(), std::ranges::find_if_not(lower, is_letter));
  return is_one_of(word, {"status", "trigger", "triggers", "trig", "trg", "sti", "stim", "event",
                          "events", "marker", "markers", "mkr"});
}

void add_event(SignalInfo& info, std::string_view text, double first, double end) {
  const std::uint64_t rows = info.rows.value_or(0);
  const auto row_of = [&](double place) {
    return static_cast<std::uint64_t>(
        std::fmin(std::fmax(std::round(place), 0), static_cast<double>(rows)));
  };
  const std::string lower = lower_case(text);
  if (lower.ends_with("boundary")) {
    if (row_of(first) > 0 && row_of(first) < rows) info.breaks.push_back(row_of(first));
  } else if (lower.starts_with("bad") && row_of(end) > row_of(first)) {
    info.bad.push_back({row_of(first), row_of(end) - row_of(first)});
  }
}

void sort_events(SignalInfo& info) {
  std::ranges::sort(info.breaks);
  info.breaks.erase(std::unique(info.breaks.begin(), info.breaks.end()), info.breaks.end());
  std::ranges::sort(info.bad, {}, &Stretch::first);
  Stretches joined;
  for (const auto [first, count] : info.bad) {
    if (joined.empty() || first > joined.back().first + joined.back().count) {
      joined.push_back({first, 0});
    }
    joined.back().count = std::max(joined.back().count, first + count - joined.back().first);
  }
  info.bad = std::move(joined);
}

}  // namespace qcortex::host
