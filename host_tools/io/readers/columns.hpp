#pragma once

#include <cstdint>
#include <optional>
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

/// Where each of the `wanted` names is among those `found`, in any letter case. Nothing unless the
/// two lists have the same names.
std::optional<std::vector<std::size_t>> match_channels(const std::vector<std::string>& wanted,
                                                       const std::vector<std::string>& found);

/// The items at `columns`; none if there are no `items`.
template <class Item>
std::vector<Item> pick(const std::vector<Item>& items, const std::vector<std::size_t>& columns) {
  std::vector<Item> picked;
  if (items.empty()) return picked;
  picked.reserve(columns.size());
  for (const std::size_t column : columns) picked.push_back(items[column]);
  return picked;
}

}  // namespace qcortex::host
