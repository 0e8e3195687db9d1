#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace qcortex::host {

/// `count`, unless it is past the limit on channels.
int checked_channels(std::uint64_t count, std::string_view file);

/// The columns, counted from 0, that a list such as "2-9,Fz" picks from the `count` in `file`.
/// An empty list picks all. `names` may be empty.
std::vector<std::size_t> choose_columns(std::string_view list, std::uint64_t count,
                                        const std::vector<std::string>& names,
                                        std::string_view file);

}  // namespace qcortex::host
