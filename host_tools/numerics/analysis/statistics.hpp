#pragma once

#include <algorithm>
#include <vector>

namespace qcortex::host {

/// `measure`, a function or a member, of each of `items`.
template <class Items, class Measure>
std::vector<double> values_of(const Items& items, Measure measure) {
  std::vector<double> values(items.size());
  std::ranges::transform(items, values.begin(), measure);
  return values;
}

/// Of one or more values.
inline double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace qcortex::host
