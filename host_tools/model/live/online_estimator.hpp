#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "host_tools/io/readers/signal_source.hpp"
#include "host_tools/model/encoding/encoder.hpp"
#include "host_tools/model/live/digitiser.hpp"
#include "host_tools/model/live/trackers.hpp"

namespace qcortex::host {

struct OnlineSettings {
  std::uint32_t memory = 0;  ///< the most samples that the filters rest on; 0 leaves it to the rule
  bool floating = false;     ///< the double-precision reference in place of the core
  int kernel = 0;
};

/// Separates a raw stream as it comes, and follows it as it changes. A row is a sample. The result
/// does not depend on how the stream is cut into calls. A row with NaN or infinity is a gap: it is
/// not learned from, its sources are NaN, and nothing is taken out of it.
class OnlineEstimator {
 public:
  /// What rows gave under the filters of their own time, which earlier rows had taught.
  struct Outputs {
    Selection selection = {};
    bool cleans = false;
    Matrix sources = {};
    Matrix cleaned = {};  ///< less the sources left out, or the others alone; only if `cleans`
  };

  /// Starts from nothing.
  OnlineEstimator(int channels, const OnlineSettings& settings);
  /// Starts from any model's filters. `counts` says that the samples will be whole numbers.
  OnlineEstimator(const Model& start, bool counts, const OnlineSettings& settings);
  /// Goes on exactly where the estimator that made `model` stood.
  static OnlineEstimator resume(const Model& model, int kernel = 0);

  /// Learns from the next rows of the stream. `outputs` may be null.
  void partial_fit(MatrixView rows, Outputs* outputs = nullptr);
  /// Applies the latest filters, and learns nothing.
  void apply(MatrixView rows, Outputs& outputs) const;

  Unmixing unmixing() const { return Unmixing::of(*tracker_, digitiser_.scales()); }
  const Tracker& tracker() const { return *tracker_; }
  /// From now on, learns in the tracker that `place` makes from a checkpoint of the present one.
  void move_to(const std::function<std::shared_ptr<Tracker>(const std::string&)>& place);

  bool floating() const { return floating_; }
  /// Samples that were learned from, or would have been but for being quiet.
  std::uint64_t heard() const { return heard_; }
  std::uint64_t gaps() const { return gaps_; }
  std::uint64_t saturated_inputs() const { return saturated_inputs_; }

  /// An ordinary model that applies the latest filters, and also holds all that `resume` needs.
  Model model() const;

  std::vector<std::string> channel_names = {};  ///< kept in the model
  std::string columns = {};                     ///< the same, for InputSettings::columns

 private:
  OnlineEstimator(std::shared_ptr<Tracker> tracker, Digitiser digitiser, bool floating);

  void prepare(MatrixView rows, Outputs* outputs) const;
  /// Fills the outputs of `count` rows from `first` on, which have these `counts`, or else a gap's.
  void separate(MatrixView rows, Eigen::Index first, Eigen::Index count, const std::int32_t* counts,
                Outputs& outputs) const;

  Digitiser digitiser_;
  std::shared_ptr<Tracker> tracker_;
  bool floating_;
  std::uint64_t heard_ = 0;  ///< the tracker's count, which a board would have to be asked for
  std::uint64_t gaps_ = 0;
  std::uint64_t saturated_inputs_ = 0;
};

/// Whether all finite values are whole numbers.
bool are_counts(MatrixView rows);

}  // namespace qcortex::host
