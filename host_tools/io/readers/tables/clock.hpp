#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace qcortex::host::tables {

/// A column's values in runs of consecutive rows, from all over the table and in its order.
using Runs = std::vector<std::vector<double>>;

/// Whether a column is a time or an index, and so no signal.
enum class IsClock : std::uint8_t { no, yes, unclear };

/// Whether the name is one such as "time", "t (ms)" or "index", unlike "T1".
bool names_a_clock(std::string_view name);

/// `name` is absent if the table has no header.
IsClock judge_clock(const Runs& runs, std::optional<std::string_view> name);

/// Rows per second by a clock in even steps, if its name gives the unit or its steps are under 1.
std::optional<double> rate_of_clock(const Runs& runs, std::string_view name);

}  // namespace qcortex::host::tables
