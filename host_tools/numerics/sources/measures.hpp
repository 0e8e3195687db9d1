#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "host_tools/numerics/sources/beats.hpp"
#include "host_tools/numerics/sources/spectrum.hpp"

namespace qcortex::host {

/// The first four powers of each column, summed.
class PowerSums {
 public:
  void add(RowsView rows);

  std::int64_t count() const { return count_; }
  Vector variance() const;
  Vector skewness() const;
  Vector excess_kurtosis() const;

 private:
  Eigen::ArrayXd central_moment(int order) const;

  Eigen::ArrayXd origin_;  ///< the first row, so that an offset costs no digits
  Eigen::ArrayXXd sums_;   ///< a column for each power
  std::int64_t count_ = 0;
};

/// Sources whose rate is unknown are measured as if it were this, as is common for EEG and ECG.
inline constexpr double assumed_rate = 250;

/// What describes the sources of a recording. Each member has an entry for each source.
struct SourceMeasures {
  std::optional<double> rate;
  Vector variance;
  Vector skewness;
  Vector excess_kurtosis;
  Spectra spectra;
  std::vector<Beats> beats;
};

/// Measures a stream of finite rows, with a column for each source, in constant memory.
class SourceMeter {
 public:
  SourceMeter(Eigen::Index sources, std::optional<double> rate);

  void add(RowsView rows);
  /// After at least one row.
  SourceMeasures finish();

 private:
  std::optional<double> rate_;
  PowerSums powers_;
  SpectrumMeter spectra_;
  BeatMeter beats_;
};

}  // namespace qcortex::host
