#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace qcortex::host::tables {

/// Whether a column is a time or an index, and so no signal.
enum class IsAxis : std::uint8_t { no, yes, unclear };

/// `head` holds the column's first values, and `probes` later ones from all over the table.
/// `name` is absent if the table has no header.
IsAxis judge_axis(const std::vector<double>& head, const std::vector<double>& probes,
                  std::optional<std::string_view> name);

}  // namespace qcortex::host::tables
