#include "host_tools/io/readers/columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <numeric>
#include <optional>

#include "host_tools/io/readers/limits.hpp"
#include "host_tools/io/readers/text.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

class ColumnFinder {
 public:
  ColumnFinder(std::uint64_t count, const std::vector<std::string>& names, std::string_view file)
      : count_(count), names_(names), file_(file) {}

  /// The first and last column of one item of the list. A name may itself hold a dash.
  std::pair<std::size_t, std::size_t> range(std::string_view item) const {
    if (const auto column = find(item)) return {*column, *column};
    for (std::size_t dash = item.find('-'); dash != std::string_view::npos;
         dash = item.find('-', dash + 1)) {
      const auto first = find(item.substr(0, dash));
      const auto last = dash + 1 == item.size() ? count_ - 1 : find(item.substr(dash + 1));
      if (first && last && *first <= *last) return {*first, *last};
    }
    fail("`columns`: {} has no column '{}'; its columns are 1 to {}{}{:.200}", file_, item, count_,
         names_.empty() ? "" : ", named ", fmt::to_string(fmt::join(names_, ", ")));
  }

 private:
  std::optional<std::size_t> find(std::string_view word) const {
    if (word.empty()) return {};
    std::uint64_t number = 0;
    if (std::from_chars(word.begin(), word.end(), number).ptr == word.end()) {
      return number >= 1 && number <= count_ ? std::optional(number - 1) : std::nullopt;
    }
    const auto named = std::ranges::find(names_, word);
    if (named == names_.end()) return {};
    if (std::ranges::count(names_, word) > 1) {
      fail("`columns`: {} has several columns named '{}'; give their numbers", file_, word);
    }
    return named - names_.begin();
  }

  std::uint64_t count_;
  const std::vector<std::string>& names_;
  std::string_view file_;
};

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
  if (list.empty()) add(0, count - 1);
  const ColumnFinder finder(count, names, file);
  while (!list.empty()) {
    const std::string_view item = list.substr(0, list.find(','));
    list.remove_prefix(std::min(item.size() + 1, list.size()));
    const auto [first, last] = finder.range(trimmed(item));
    add(first, last);
  }
  return columns;
}

}  // namespace qcortex::host
