#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "host_tools/io/checks/excerpt.hpp"
#include "host_tools/io/checks/highpass.hpp"

namespace qcortex::host {

/// Decides which rows of a recording are learned from, and names those that are not. The same
/// steps on the same recording always leave the same rows.
class Screening {
 public:
  /// Leaves out the gaps: rows with NaN, and stretches that are marked bad. Refuses a source in
  /// which nothing else is left. One of unknown length, such as a table or a pipe, is read only
  /// once.
  Screening(std::unique_ptr<SignalSource> source, int threads);

  /// Finite, of known length, and quick to seek in. It lasts until the next step.
  SignalSource& rows();
  /// The same rows with their baseline.
  SignalSource& unfiltered() { return excerpt_; }
  std::uint64_t length() const { return excerpt_.info().rows.value_or(0); }
  std::uint64_t in_whole(std::uint64_t row) const { return excerpt_.in_whole(row); }
  /// Of all values, if it is known without another pass.
  std::optional<double> mean_square() const { return mean_square_; }

  void leave_out_frozen();
  /// Frozen stretches and glitches.
  void leave_out_faults();
  /// The same, and then takes off the baseline unless `block` is 0. See `Highpass`.
  void leave_out_faults_and_drift(int block);

 private:
  void leave_out_gaps();
  void leave_out(const Stretches& stretches, std::string_view kind);

  std::unique_ptr<SignalSource> source_;
  Excerpt excerpt_;
  std::optional<Highpass> highpass_;
  int threads_;
  std::optional<double> mean_square_;
  bool may_be_frozen_ = false;
  bool may_have_glitches_ = true;
};

}  // namespace qcortex::host
