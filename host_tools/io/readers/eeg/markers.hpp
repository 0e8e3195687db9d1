#pragma once

#include <string_view>

#include "host_tools/io/readers/signal_source.hpp"

namespace qcortex::host {

/// Whether a channel's label or type is one such as "Status" or "STI 014".
bool names_triggers(std::string_view name);

/// Takes note of an event that marks a stretch as bad, or a break in time, by the conventions of
/// MNE and EEGLAB. It lasts from row `first` to before row `end`, which may be any numbers.
void add_event(SignalInfo& info, std::string_view text, double first, double end);

/// Sorts the bad stretches and the breaks, and joins those that overlap.
void sort_events(SignalInfo& info);

}  // namespace qcortex::host
