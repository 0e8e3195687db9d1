#include "host_tools/io/readers/columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <numeric>
#include <optional>

#include "host_tools/io/readers/input_settings.hpp"
#include "host_tools/io/readers/signal_source.hpp"
#include "host_tools/io/readers/text.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

/// The column with this number or name.
std::optional<std::size_t> find_column(std::string_view word, std::uint64_t count,
                                       const std::vector<std::string>& names,
                                       std::string_view file) {
  if (word.empty()) return {};
  std::uint64_t number = 0;
  if (std::from_chars(word.begin(), word.end(), number).ptr == word.end()) {
    return number >= 1 && number <= count ? std::optional(number - 1) : std::nullopt;
  }
  const bool exact = std::ranges::count(names, word) > 0;
  const auto is_named = [&](const std::string& name) {
    return exact ? name == word : lower_case(name) == lower_case(word);
  };
  const auto named = std::ranges::find_if(names, is_named);
  if (named == names.end()) return {};
  if (std::ranges::count_if(names, is_named) > 1) {
    fail("`columns`: {} has several columns named '{}'; give their numbers", file, word);
  }
  return named - names.begin();
}

}  // namespace

int checked_channels(std::uint64_t count, std::string_view file) {
  if (count > most_channels) {
    fail(
        "{} has {} channels, over the limit of {}; if an array has one channel per row, add "
        "`transpose`",
        file, count, most_channels);
  }
  return static_cast<int>(count);
}

std::vector<std::size_t> choose_columns(std::string_view list, std::uint64_t count,
                                        const std::vector<std::string>& names,
                                        std::string_view file) {
  std::vector<std::size_t> columns;
  const auto add = [&](std::size_t first, std::size_t last) {
    const std::size_t before = columns.size();
    columns.resize(checked_channels(before + last + 1 - first, file));
    std::iota(columns.begin() + static_cast<std::ptrdiff_t>(before), columns.end(), first);
  };
  const auto find = [&](std::string_view word) { return find_column(word, count, names, file); };
  const auto add_item = [&](std::string_view item) {  // a name may itself hold a dash
    if (const auto column = find(item)) return add(*column, *column);
    for (auto dash = item.find('-'); dash != item.npos; dash = item.find('-', dash + 1)) {
      const auto first = find(item.substr(0, dash));
      const auto last = dash + 1 == item.size() ? count - 1 : find(item.substr(dash + 1));
      if (first && last && *first <= *last) return add(*first, *last);
    }
    fail("`columns`: {} has no column '{}'; its columns are 1 to {}{}{:.200}", file, item, count,
         names.empty() ? "" : ", named ", fmt::to_string(fmt::join(names, ", ")));
  };
  if (list.empty()) add(0, count - 1);
  while (!list.empty()) {
    const std::string_view item = list.substr(0, list.find(','));
    list.remove_prefix(std::min(item.size() + 1, list.size()));
    add_item(trimmed(item));
  }
  return columns;
}

std::optional<std::vector<std::size_t>> match_channels(const std::vector<std::string>& wanted,
                                                       const std::vector<std::string>& found) {
  if (wanted.size() != found.size()) return {};
  const bool exact = std::ranges::is_permutation(wanted, found);  // as with both v and V
  const auto key = [&](const std::string& name) { return exact ? name : lower_case(name); };
  std::multimap<std::string, std::size_t> unused;  // a repeated name finds its next column
  for (std::size_t column = 0; column < found.size(); ++column)
    unused.emplace(key(found[column]), column);
  std::vector<std::size_t> columns;
  for (const std::string& name : wanted) {
    const auto next = unused.lower_bound(key(name));
    if (next == unused.end() || next->first != key(name)) return {};
    columns.push_back(next->second);
    unused.erase(next);
  }
  return columns;
}

void pick_columns(SignalInfo& info, const std::vector<std::size_t>& columns) {
  info.columns = static_cast<int>(columns.size());
  info.column_names = pick(info.column_names, columns);
  info.units = pick(info.units, columns);
  info.positions = pick(info.positions, columns);
  info.origin.columns = pick(info.origin.columns, columns);
  info.origin.order = info.origin.order.empty() ? columns : pick(info.origin.order, columns);
}

}  // namespace qcortex::host
