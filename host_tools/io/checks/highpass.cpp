#include "host_tools/io/checks/highpass.hpp"

#include <algorithm>
#include <cmath>

#include "host_tools/support/error.hpp"

namespace qcortex::host {

using Eigen::Index;

int highpass_block(double hertz, double sample_rate) {
  constexpr double half_gain = 0.365;  // the gain is 1 - sinc^3(frequency x block)
  const double block = half_gain * sample_rate / hertz;
  if (block < 2 || block > longest_highpass) {
    fail("at {:g} samples a second, `highpass` must be 0, or {:.2g} to {:.2g} Hz", sample_rate,
         half_gain * sample_rate / longest_highpass, half_gain * sample_rate / 2);
  }
  return static_cast<int>(std::lround(block));
}

RowsView Highpass::next(Index most) {
  singles_ = next_exact(most).cast<float>();
  return view(singles_);
}

MatrixView Highpass::next_exact(Index most) {
  const Index left = static_cast<Index>(info().rows.value_or(0)) - row_;
  doubles_.resize(std::clamp<Index>(left, 0, most), info().columns);
  for (Index done = 0; done < doubles_.rows();) {
    done += filter(doubles_.bottomRows(doubles_.rows() - done));
  }
  return {doubles_.data(), doubles_.rows(), doubles_.cols()};
}

Index Highpass::filter(Eigen::Ref<Matrix> out) {
  const auto& breaks = info().breaks;
  const auto after = std::ranges::upper_bound(breaks, static_cast<std::uint64_t>(row_));
  const auto begin = static_cast<Index>(after == breaks.begin() ? 0 : after[-1]);
  const auto end = static_cast<Index>(after == breaks.end() ? info().rows.value_or(0) : *after);
  const Index count = std::min(out.rows(), end - row_);

  // The last block before a break takes the remainder.
  const Index blocks = std::max<Index>(1, (end - begin + block_ / 2) / block_);
  const auto start = [&](Index block) { return block == blocks ? end : begin + block * block_; };
  const auto centre = [&](Index block) { return (start(block) + start(block + 1) - 1) / 2.0; };
  const Index first = std::max<Index>(0, std::min((row_ - begin) / block_ - 1, blocks - 2));
  const Index last = std::min(blocks - 1, (row_ + count - 1 - begin) / block_ + 1);

  source_.seek(start(first));
  const MatrixView rows = source_.next_exact(start(last + 1) - start(first));
  if (rows.rows() < start(last + 1) - start(first)) {
    fail("{} shrank while it was being read", info().name);
  }
  const auto mean = [&](Index block) -> Eigen::RowVectorXd {
    return rows.middleRows(start(block) - start(first), start(block + 1) - start(block))
        .colwise()
        .mean();
  };
  Index right = std::min(first + 1, last);
  Eigen::RowVectorXd level = mean(right);
  Eigen::RowVectorXd slope = (level - mean(first)) / std::max(1.0, centre(right) - centre(first));
  for (Index i = 0; i < count; ++i, ++row_) {
    for (; right<last&& static_cast<double>(row_)> centre(right); ++right) {
      const Eigen::RowVectorXd next = mean(right + 1);
      slope = (next - level) / (centre(right + 1) - centre(right));
      level = next;
    }
    out.row(i) =
        rows.row(row_ - start(first)) - level - (static_cast<double>(row_) - centre(right)) * slope;
  }
  return count;
}

}  // namespace qcortex::host
