#pragma once

#include <memory>
#include <optional>

#include "host_tools/io/readers/signal_source.hpp"
#include "host_tools/model/model.hpp"
#include "host_tools/numerics/sources/marks.hpp"

namespace qcortex::host {

/// Consecutive rows of a recording as they are, less the model's mean.
struct Clip {
  Eigen::Index first;
  Rows rows;
};

/// What a recording tells of a model's sources. Its size does not depend on the recording's length.
struct RecordingSurvey {
  SignalInfo info;
  Eigen::Index rows = 0;
  std::vector<Clip> clips = {};

  // The rest see the recording as learning does: without gaps, glitches and drift.
  Eigen::Index left_out = 0;
  SourceMeasures measures = {};
  double channel_variance = 0;  ///< summed over the channels
  /// The range of each source, with a row for each equal bin of time. An empty bin is infinite.
  Rows low = {};
  Rows high = {};
};

/// Sources x channels: times a sample less the mean, it gives the sources.
inline Matrix source_filters(const Model& model) {
  return model.whitening ? model.filters() : model.weights;
}

/// `model` has a whitening if and only if `signals` are raw.
RecordingSurvey survey_recording(const Model& model, std::unique_ptr<SignalSource> signals,
                                 std::optional<double> rate, int threads);

}  // namespace qcortex::host
