#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "host_tools/io/feeds/source.hpp"
#include "host_tools/model/encoding/encoding.hpp"
#include "host_tools/model/live/online_estimator.hpp"
#include "host_tools/model/run/model_saver.hpp"

namespace qcortex::host {

/// Rows in time order, from files or as a pipe brings them.
class LiveSource {
 public:
  /// With a `dim`, the one path holds bare rows of `element`. The channels of a file are put in the
  /// order of those of `model`, which may be null.
  LiveSource(const std::vector<std::string>& paths, const InputSettings& settings, int dim,
             Element element, const Model* model);

  const SignalInfo& info() const { return source_.signals->info(); }
  const std::vector<std::string>& files() const { return source_.files; }
  bool is_pipe() const { return source_.files.empty(); }

  /// Waits for at least one row, and gives none at the end. They last until the next call.
  MatrixView next();
  /// What `next` will give.
  MatrixView peek();

 private:
  Source source_;
  std::optional<MatrixView> peeked_;
};

/// Where a run's results go. Each path may be empty, and the codes' or the reconstruction's "-".
struct TrackOutputs : EncodingSettings {
  std::string record = {};
  std::uint64_t record_every = 1;  ///< windows
  Selection selection = {};
  Element bare_samples = float32_element;  ///< of a reconstruction in no format of its own
};

/// Has `estimator` learn from all of `source`, or until it is interrupted, and writes as it goes.
/// Notes each change of state. Whatever ends the run, `saver` gets what was learned; it may be
/// null.
void track(LiveSource& source, OnlineEstimator& estimator, const TrackOutputs& outputs,
           ModelSaver* saver);

/// Such as "3 (Cz) flat, 5 faint", or empty if all are good. Channels count from 0.
std::string bad_channels(const OnlineEstimator& estimator);

}  // namespace qcortex::host
