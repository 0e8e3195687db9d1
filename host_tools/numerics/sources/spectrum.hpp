#pragma once

#include "host_tools/numerics/sources/segmenter.hpp"

namespace qcortex::host {

struct Spectra {
  /// The power of one source from `low` to `high` Hz.
  double power(Eigen::Index source, double low, double high) const;

  Matrix density;         ///< a row for each source: power per Hz, from 0 to half the rate
  double resolution = 0;  ///< Hz between columns
};

/// Welch's estimate, from Hann windows of about two seconds that overlap by half.
class SpectrumMeter {
 public:
  SpectrumMeter(Eigen::Index sources, double rate);

  void add(RowsView rows);
  Spectra finish();

 private:
  void add_segment(RowsView segment);

  double rate_;
  Eigen::Index length_;
  Segmenter segmenter_;
  Matrix power_;
  double window_energy_ = 0;
};

}  // namespace qcortex::host
