#include "host_tools/io/checks/highpass.hpp"

#include <algorithm>
#include <cmath>

#include "host_tools/numerics/linalg/widest.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

using Eigen::Index;

/// Writes the sums of each `length` consecutive `rows` to `into`.
MatrixView running_sums(MatrixView rows, Index length, LargeBuffer<double>& into) {
  const Index width = rows.cols();
  Eigen::Map<Matrix> sums(into.reserve(rows.size()), rows.rows() - length + 1, width);
  sums.row(0) = rows.topRows(length).colwise().sum();
  const double* leaving = rows.data();
  const double* entering = leaving + length * width;
  fill(sums.data() + width, sums.size() - width,
       [=, before = sums.data()](Index i) { return before[i] + (entering[i] - leaving[i]); });
  return {sums.data(), sums.rows(), width};
}

}  // namespace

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

  // One odd length centres the three means on a row.
  const Index odd = block_ | 1;
  const Index reach = block_ - 1 + odd / 2;
  // Few enough to stay in the cache, unless the margins would then be most of the work.
  const Index most = std::max(8 * reach, (1 << 15) / out.cols());
  const Index count = std::min({out.rows(), end - row_, most});
  const Index first = std::max(begin, row_ - reach);
  const Index wanted = std::min(end, row_ + count + reach) - first;
  source_.seek(first);
  const MatrixView rows = source_.next_exact(wanted);
  if (rows.rows() < wanted) fail("{} shrank while it was being read", info().name);

  const Index height = count + 2 * reach;
  Eigen::Map<Matrix> padded(padded_.reserve(height * rows.cols()), height, rows.cols());
  for (Index i = 0; i < padded.rows(); ++i) {
    Index at = row_ - reach + i;
    while (at < begin || at >= end) at = 2 * (at < begin ? begin : end) - 1 - at;  // mirrored
    padded.row(i) = rows.row(at - first) - rows.row(0);  // small sums round less
  }
  const MatrixView once = running_sums({padded.data(), height, rows.cols()}, block_, sums_[0]);
  const MatrixView thrice = running_sums(running_sums(once, block_, sums_[1]), odd, sums_[0]);
  const auto terms = static_cast<double>(block_ * block_ * odd);
  fill(out.data(), thrice.size(),
       [=, values = padded.row(reach).data(), sums = thrice.data()](Index i) {
         return values[i] - sums[i] / terms;
       });
  row_ += count;
  return count;
}

}  // namespace qcortex::host
