#pragma once

#include <array>

#include "host_tools/io/readers/signal_source.hpp"
#include "host_tools/support/large_buffer.hpp"

namespace qcortex::host {

inline constexpr int longest_highpass = 100'000;

/// The rows in a block of the `Highpass` that halves the amplitude at this frequency.
int highpass_block(double hertz, double sample_rate);

/// A source, which must outlive it and have a known length, less its baseline: a running mean over
/// a block of rows, taken three times, and begun afresh at each break. Every channel gets the same
/// linear filter, which leaves the mixing as it was. It shifts no phase and keeps no state.
class Highpass final : public SignalSource {
 public:
  Highpass(SignalSource& source, int block) : source_(source), block_(block) {}

  const SignalInfo& info() const override { return source_.info(); }
  RowsView next(Eigen::Index most) override;
  MatrixView next_exact(Eigen::Index most) override;
  void seek(std::uint64_t row) override { row_ = static_cast<Eigen::Index>(row); }

 private:
  /// Fills the first rows of `out`, none past the next break, and says how many.
  Eigen::Index filter(Eigen::Ref<Matrix> out);

  SignalSource& source_;
  Eigen::Index block_;
  Eigen::Index row_ = 0;
  Rows singles_;
  Matrix doubles_;
  LargeBuffer<double> padded_;
  std::array<LargeBuffer<double>, 2> sums_;
};

}  // namespace qcortex::host
