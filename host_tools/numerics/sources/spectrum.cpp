#include "host_tools/numerics/sources/spectrum.hpp"

#include <bit>
#include <cmath>
#include <numbers>
#include <unsupported/Eigen/FFT>

namespace qcortex::host {
namespace {

using Eigen::Index;

Index segment_length(Index sources, double rate) {
  constexpr std::size_t shortest = 256;
  constexpr std::size_t most_values = 1 << 18;
  const auto wanted =
      std::bit_ceil(static_cast<std::size_t>(std::min<double>(2 * rate, most_values)));
  return static_cast<Index>(
      std::max(shortest, std::min(wanted, std::bit_floor(most_values / sources))));
}

}  // namespace

double Spectra::power(Index source, double low, double high) const {
  const auto bin = [&](double place) {
    return static_cast<Index>(std::clamp<double>(place, 0, static_cast<double>(density.cols())));
  };
  const Index first = bin(std::ceil(low / resolution));
  const Index end = bin(std::floor(high / resolution) + 1);
  return density.row(source).segment(first, std::max<Index>(end - first, 0)).sum() * resolution;
}

SpectrumMeter::SpectrumMeter(Index sources, double rate)
    : rate_(rate),
      length_(segment_length(sources, rate)),
      segmenter_(sources, length_, length_ / 2),
      power_(Matrix::Zero(sources, length_ / 2 + 1)) {}

void SpectrumMeter::add(RowsView rows) {
  segmenter_.add(rows, [&](RowsView segment) { add_segment(segment); });
}

void SpectrumMeter::add_segment(RowsView segment) {
  const Index count = segment.rows();
  const float pitch = std::numbers::pi_v<float> / static_cast<float>(count);
  const Eigen::ArrayXf window =
      ((Eigen::ArrayXf::LinSpaced(count, 0, static_cast<float>(count - 1)) + 0.5F) * pitch)
          .sin()
          .square();
  window_energy_ += window.square().sum();
  Eigen::FFT<float> fft({}, Eigen::FFT<float>::HalfSpectrum);
  Eigen::ArrayXf padded = Eigen::ArrayXf::Zero(length_);
  Eigen::ArrayXcf bins(power_.cols());
  for (Index source = 0; source < segment.cols(); ++source) {
    auto samples = padded.head(count);
    samples = segment.col(source);
    samples = (samples - samples.mean()) * window;
    fft.fwd(bins.data(), padded.data(), length_);
    power_.row(source).array() += bins.abs2().cast<double>().transpose();
  }
}

Spectra SpectrumMeter::finish() {
  if (window_energy_ == 0 && segmenter_.rest().rows() > 0) add_segment(segmenter_.rest());
  // Each frequency but the two ends stands for its negative too.
  power_.middleCols(1, power_.cols() - 2) *= 2;
  return {power_ / (window_energy_ * rate_), rate_ / static_cast<double>(length_)};
}

}  // namespace qcortex::host
