#pragma once

#include <cstdint>
#include <vector>

#include "host_tools/io/checks/units_watch.hpp"
#include "host_tools/model/host_learner.hpp"

namespace qcortex::host {

/// Which responses count. The rest become zero.
struct Selection {
  std::vector<int> left_out = {};  ///< neurons
  float threshold = 0;             ///< smaller magnitudes are left out
  /// Whether cleaning gives just the sources that count, and not the input less the others.
  bool only = false;

  bool takes_all() const { return left_out.empty() && threshold == 0; }
};

struct EncodingCounts {
  std::uint64_t samples = 0;
  std::uint64_t saturated_inputs = 0;
  std::uint64_t small_responses = 0;  ///< under the threshold, those of absent neurons included
};

/// Responds to white rows with the integer core. A float model's weights are rounded to fit it.
class Encoder {
 public:
  Encoder(const Model& model, Selection selection, const Machine& machine);

  int neurons() const { return static_cast<int>(scales_.size()); }
  /// How many rows to pass at a time, so that they stay in the cache.
  Eigen::Index block_rows() const;
  const EncodingCounts& counts() const { return counts_; }
  const UnitsWatch& units() const { return units_; }
  const Selection& selection() const { return selection_; }
  /// As the core holds them.
  Matrix weights() const;

  /// The codes last until the next call. They never clip: a row beyond the core's input format is
  /// worked out in floating point.
  RowsView encode(RowsView white);

  /// Neurons x inputs: codes times this give back the white rows, as far as they can.
  Matrix decoder() const;

 private:
  void redo_saturated(const RowsView& white);

  Eigen::Matrix<std::int16_t, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> weights_;
  HostLearner learner_;
  UnitsWatch units_;
  Selection selection_;
  Eigen::RowVectorXf scales_;  ///< the value of a response's unit; 0 for a neuron left out
  Matrix wide_weights_;        ///< with zeros for those, once a row has saturated
  EncodingCounts counts_;
  std::vector<std::int16_t> samples_;
  std::vector<std::uint16_t> saturated_;
  std::vector<Patch> patches_;
  Eigen::Matrix<std::int32_t, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> responses_;
  Rows codes_;
};

}  // namespace qcortex::host
