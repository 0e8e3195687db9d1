#include "host_tools/studies/show/packed.hpp"

#include <cmath>
#include <cstdint>
#include <limits>
#include <nlohmann/json.hpp>

#include "host_tools/studies/report/text.hpp"

namespace qcortex::host {

nlohmann::ordered_json packed(const Rows& series) {
  using Limits = std::numeric_limits<std::int16_t>;
  std::vector<double> middles;
  std::vector<double> units;
  std::string bytes;
  for (const auto row : series.rowwise()) {
    double low = std::numeric_limits<float>::max();
    double high = -low;
    for (const double value : row) {
      if (!std::isfinite(value)) continue;
      low = std::min(low, value);
      high = std::max(high, value);
    }
    const double middle = middles.emplace_back((low + high) / 2);
    const double unit = units.emplace_back(high > low ? (high - low) / 2 / Limits::max() : 1);
    for (const double value : row) {
      const long code = std::isfinite(value) ? std::lround((value - middle) / unit) : Limits::min();
      bytes += {static_cast<char>(code), static_cast<char>(code >> 8)};
    }
  }
  return {
      {"length", series.cols()}, {"middles", middles}, {"units", units}, {"base64", base64(bytes)}};
}

}  // namespace qcortex::host
