#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string_view>

#include "host_tools/numerics/linalg/rows.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {

/// Refuses infinity, and NaN unless there may be `gaps`. `rows` are those of `name` from
/// `first_row` on, counted from 0.
template <class Dense>
void check_finite(const Eigen::Map<Dense>& rows, std::string_view name, std::uint64_t first_row,
                  bool gaps = false) {
  if (std::isfinite(sum_of_squares(rows))) return;
  const auto is_refused = [&](auto value) {
    return gaps ? std::isinf(value) : !std::isfinite(value);
  };
  const Eigen::Index at =
      std::find_if(rows.data(), rows.data() + rows.size(), is_refused) - rows.data();
  if (at == rows.size()) return;
  const std::uint64_t row = first_row + at / rows.cols();
  const Eigen::Index column = at % rows.cols();
  fail("{} has {} in row {}, column {} (counted from 0: row {}, column {})", name,
       std::isnan(rows.data()[at]) ? "NaN" : "infinity", row + 1, column + 1, row, column);
}

/// The same for rows that are read many times, which it looks at only until it has seen them all.
class FiniteCheck {
 public:
  template <class View>
  void operator()(const View& rows, std::string_view name, std::uint64_t first_row, bool gaps) {
    const std::uint64_t end = first_row + rows.rows();
    if (end <= checked_) return;
    check_finite(rows, name, first_row, gaps);
    if (first_row <= checked_) checked_ = end;
  }

 private:
  std::uint64_t checked_ = 0;
};

}  // namespace qcortex::host
