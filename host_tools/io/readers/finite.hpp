#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string_view>

#include "host_tools/support/error.hpp"
#include "host_tools/support/matrix.hpp"

namespace qcortex::host {

/// Refuses infinity, and NaN unless there may be `gaps`. `rows` are those of `name` from
/// `first_row` on, counted from 0.
template <class Dense>
void check_finite(const Eigen::Map<Dense>& rows, std::string_view name, std::uint64_t first_row,
                  bool gaps = false) {
  if ((rows.array() * 0).sum() == 0) return;  // unlike allFinite, this is vectorised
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

}  // namespace qcortex::host
