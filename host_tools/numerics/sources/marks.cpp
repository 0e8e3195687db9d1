#include "host_tools/numerics/sources/marks.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/predicate.hpp>
#include <cmath>
#include <limits>

namespace qcortex::host {
namespace {

using Eigen::Index;

double share_of_power(const Spectra& spectra, Index source, double low, double high) {
  return spectra.power(source, low, high) /
         spectra.power(source, 0, std::numeric_limits<double>::infinity());
}

std::optional<SourceMark> as_hum(Index source, const SourceMeasures& measures) {
  const Spectra& spectra = measures.spectra;
  // A window spreads a line over two bins each way. Any coarser, and 50 Hz would touch 60.
  const double reach = std::max(1.0, 2 * spectra.resolution);
  if (!measures.rate || reach > 5) return {};
  for (const int mains : {50, 60}) {
    double share = 0;
    for (int line = mains; line <= 5 * mains; line += mains) {
      const double within = share_of_power(spectra, source, line - reach, line + reach);
      const double around = share_of_power(spectra, source, line - 4 * reach, line + 4 * reach);
      if (within > 0.7 * around) share += within;
    }
    if (share < 0.5) continue;
    return SourceMark{"mains hum", fmt::format("{:.0f}% of its power is in narrow lines at {} Hz "
                                               "or its multiples.",
                                               100 * share, mains)};
  }
  return {};
}

/// Whether the left and the right of the forehead move apart, as they do when the eyes turn.
bool is_sideways(const Vector& pattern, const Scalp& scalp) {
  double left = 0;
  double right = 0;
  for (Index channel = 0; channel < pattern.size(); ++channel) {
    const auto& place = scalp.places[channel];
    if (!place || place->y() < 0.3 || place->norm() > 1.1) continue;
    if (place->x() <= 0) left += pattern[channel];
    if (place->x() >= 0) right += pattern[channel];
  }
  return std::abs(left - right) > std::abs(left + right);
}

std::optional<SourceMark> as_blinks(Index source, const SourceMeasures& measures,
                                    const Vector& pattern, const std::vector<std::string>& channels,
                                    const std::optional<Scalp>& scalp) {
  Index strongest = 0;
  pattern.cwiseAbs().maxCoeff(&strongest);
  const std::string& channel = channels[strongest];
  const auto place = scalp ? scalp->places[strongest] : standard_place(channel);
  const bool by_the_eyes = boost::icontains(channel, "EOG") || (place && place->y() > 0.45);
  if (!by_the_eyes || (scalp && is_sideways(pattern, *scalp))) return {};

  const double skewness = std::abs(measures.skewness[source]);
  // Without a rate the band is a share of the spectrum, wide enough for any EEG.
  const double slow_hz = measures.rate ? 6 : 15;
  const double slow = share_of_power(measures.spectra, source, 0, slow_hz);
  if (!(skewness >= 1.5 && slow >= 0.6)) return {};
  const std::string band = measures.rate ? fmt::format("{} Hz", slow_hz)
                                         : fmt::format("{} of the rate", slow_hz / assumed_rate);
  return SourceMark{"blinks",
                    fmt::format("It is strongest near the eyes, at {}, and has large pulses of one "
                                "sign (skewness {:.1f}) with {:.0f}% of the power under {}.",
                                channel, skewness, 100 * slow, band)};
}

std::optional<SourceMark> as_heartbeat(Index source, const SourceMeasures& measures) {
  const Beats& beats = measures.beats[source];
  // The edges of a square wave are sharp and even too, but it has no peaks.
  if (!(beats.count >= 8 && beats.even_share >= 0.7 && beats.sharpness >= 5 &&
        beats.interval <= 2 && measures.excess_kurtosis[source] > 0.5)) {
    return {};
  }
  return SourceMark{"heartbeat",
                    fmt::format("It has sharp beats, {}, and {:.0f}% of them are "
                                "evenly spaced.",
                                pace_in_words(beats.interval, measures), 100 * beats.even_share)};
}

}  // namespace

std::string pace_in_words(double interval, const SourceMeasures& measures) {
  return measures.rate ? fmt::format("{:.0f} a minute", 60 / interval)
                       : fmt::format("one every {:.0f} samples", interval * assumed_rate);
}

std::optional<SourceMark> mark_source(Index source, const SourceMeasures& measures,
                                      const Vector& pattern,
                                      const std::vector<std::string>& channels,
                                      const std::optional<Scalp>& scalp) {
  if (auto hum = as_hum(source, measures)) return hum;
  if (auto blinks = as_blinks(source, measures, pattern, channels, scalp)) return blinks;
  return as_heartbeat(source, measures);
}

}  // namespace qcortex::host
