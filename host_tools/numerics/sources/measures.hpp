#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "host_tools/numerics/analysis/sparseness.hpp"
#include "host_tools/numerics/sources/beats.hpp"
#include "host_tools/numerics/sources/spectrum.hpp"

namespace qcortex::host {

/// Gathers the cumulants of each column of a stream.
class CumulantMeter {
 public:
  explicit CumulantMeter(Eigen::Index columns) : sums_(Eigen::ArrayXXd::Zero(columns, 4)) {}

  void add(RowsView rows) {
    if (count_ == 0 && rows.rows() > 0) origin_ = rows.row(0).transpose().cast<double>();
    sums_ += power_sums(rows, origin_);
    count_ += rows.rows();
  }

  std::int64_t count() const { return count_; }
  Cumulants finish() const { return cumulants(sums_ / static_cast<double>(count_)); }

 private:
  Eigen::ArrayXd origin_;  ///< the first row, so that an offset costs no digits
  Eigen::ArrayXXd sums_;
  std::int64_t count_ = 0;
};

/// Sources whose rate is unknown are measured as if it were this, as is common for EEG and ECG.
inline constexpr double assumed_rate = 250;

/// What describes the sources of a recording. Each member has an entry for each source.
struct SourceMeasures : Cumulants {
  std::optional<double> rate;
  Spectra spectra;
  std::vector<Beats> beats;
};

/// Measures a stream of finite rows, with a column for each source, in constant memory.
class SourceMeter {
 public:
  SourceMeter(Eigen::Index sources, std::optional<double> rate)
      : rate_(rate),
        cumulants_(sources),
        spectra_(sources, rate.value_or(assumed_rate)),
        beats_(sources, rate.value_or(assumed_rate)) {}

  void add(RowsView rows) {
    cumulants_.add(rows);
    spectra_.add(rows);
    beats_.add(rows);
  }

  /// After at least one row.
  SourceMeasures finish() {
    return {cumulants_.finish(), rate_, spectra_.finish(), beats_.finish()};
  }

 private:
  std::optional<double> rate_;
  CumulantMeter cumulants_;
  SpectrumMeter spectra_;
  BeatMeter beats_;
};

}  // namespace qcortex::host
