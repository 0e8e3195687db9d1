#pragma once

#include <cstdint>
#include <vector>

#include "host_tools/numerics/sources/segmenter.hpp"

namespace qcortex::host {

/// The brief peaks of one source, such as a heart's QRS complexes.
struct Beats {
  std::int64_t count = 0;
  double even_share = 0;  ///< of the intervals, those within 15% of the one before
  double interval = 0;    ///< the mean of those, in seconds
  double sharpness = 0;   ///< a typical peak over the median size: 1.4 for a sine, 4.5 for noise
};

class BeatMeter {
 public:
  BeatMeter(Eigen::Index sources, double rate);

  void add(RowsView rows);
  std::vector<Beats> finish();

 private:
  struct Tally {
    std::int64_t beats = 0;
    std::int64_t pairs = 0;  ///< of neighbouring intervals
    std::int64_t even_pairs = 0;
    double even_samples = 0;
    double heights = 0;
    double floors = 0;
  };

  void add_segment(RowsView segment);
  void add_series(const Eigen::ArrayXf& series, Tally& tally) const;
  Eigen::Index samples_in(double seconds) const;

  Eigen::Index averaged_;  ///< rows to a sample: beats need no more than about 250 Hz
  double rate_;            ///< of those samples
  Segmenter rows_;
  Segmenter samples_;
  std::vector<Tally> tallies_;
};

}  // namespace qcortex::host
