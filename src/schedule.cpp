#include "qcortex/schedule.hpp"

#include <algorithm>

namespace qcortex {
namespace {

constexpr int tides = 4;
constexpr std::int32_t one = 1 << shape_fraction;

/// The least by which a weight can move.
Constant last_place(const Formats& f) {
  return Constant{1} << (constant_fraction - std::min(f.weight.fraction, f.step.fraction));
}

/// A file is learned when its steps are far under the error that so many rows leave anyway, or are
/// down to a weight's last place.
Constant finest_floor(const Settings& s) {
  const Constant error = ratio(6, 10'000) * std::min<int>(s.inputs, 128) / root(s.rows);
  return std::max(error, last_place(s.formats));
}

/// The excess kurtosis within which a neuron is undecided. Later tides look for fainter sources.
std::int32_t margin(int tide) { return tide < 2 ? one / 2 : one / 4; }

/// A tide turns after this many updates without a find. The neurons' sums lag by 16, and the
/// largest layers need more patches than one update can hold.
std::uint32_t patience(std::uint32_t dimensions) {
  return std::max<std::uint32_t>(dimensions * dimensions >> 13, 32);
}

/// A random direction's gradient drowns in the noise of fewer patches than this.
std::uint32_t patches_to_search(const Settings& s, std::uint32_t dimensions, int tide) {
  const std::uint32_t patches = dimensions * dimensions * (tide < 2 ? 1 : 4);
  return s.rows != 0 ? std::min(patches, s.rows) : patches;
}

/// A file's floor halves with each pass, since the noise of a whole pass cancels.
std::uint32_t patches_to_refine(const Settings& s, std::uint32_t age) {
  if (s.rows != 0) return std::max<std::uint32_t>(s.rows / 24, 1024);
  return s.window << (std::min<std::uint32_t>((age - s.anneal) / s.fine, 13) + 1);
}

/// As many windows as `patches` fill, and as a trace has room for.
std::uint32_t windows_for(const Settings& s, std::uint32_t patches) {
  const Format trace = s.formats.trace;
  const std::uint32_t room = std::uint32_t{1} << std::clamp(trace.bits - 1 - trace.fraction, 0, 17);
  return std::max<std::uint32_t>(std::min({patches, room, max_window}) / s.window, 1);
}

}  // namespace

Constant step_floor(const Settings& s, std::uint64_t age) {
  if (age < s.anneal) {
    const std::uint64_t fall = s.first_floor - s.last_floor;
    return s.last_floor + static_cast<Constant>(fall * (s.anneal - age) / s.anneal);
  }
  if (s.fine == 0) return s.last_floor;
  // Halving while the patches in an update quadruple keeps the step in proportion to their noise.
  const std::uint32_t halving = 2 * s.fine;
  const auto since = static_cast<std::uint32_t>(age - s.anneal);
  const std::uint64_t left = 2 * halving - since % halving;
  return static_cast<Constant>(s.last_floor * left / (2 * halving)) >>
         std::min<std::uint32_t>(since / halving, constant_fraction);
}

void Schedule::count(Survey& survey, std::int32_t excess) const {
  survey.undecided += magnitude(excess) < margin(tide) ? 1 : 0;
  survey.contrast += std::min(magnitude(excess), 2 * one);
}

Constant Schedule::restless_step(const Settings& s) const {
  return 8 * step_floor(s, age) + 16 * last_place(s.formats);
}

void Schedule::advance(const Settings& s, const Survey& survey) {
  if (in_fine_phase(s)) {
    peak = std::max(peak, survey.contrast);
    if (level == 0) level = static_cast<std::uint16_t>(16 * survey.gradient_bits);
    // A new mixture of many sources looks Gaussian, and one of few gives a steep gradient.
    const bool lost = 4 * survey.contrast + 100 * s.neurons < 3 * peak ||
                      (s.rows == 0 && 16 * survey.gradient_bits > level + 48);
    level = static_cast<std::uint16_t>(level - level / 4 + 4 * survey.gradient_bits);
    if (lost || 4 * survey.restless > s.neurons) {
      const auto again = static_cast<std::uint8_t>(std::min(setbacks + 1, UINT8_MAX));
      *this = {.age = lost ? s.anneal / 2 : s.anneal, .setbacks = again};
      return;
    }
  }
  const std::uint32_t dimensions = survey.undecided + s.inputs - s.neurons;
  // Annealing alone finds most sources, unless they are too many for one window.
  const std::uint32_t from =
      dimensions * dimensions > 2 * s.window ? s.anneal / 4 : s.anneal - s.anneal / 4;
  const bool open = age >= from && age < s.anneal && tide < tides;
  searching = open && survey.undecided > 0 && dimensions > 1 ? 1 : 0;
  if (searching != 0) {
    if (idle == 0 || survey.undecided < fewest) {
      fewest = static_cast<std::uint16_t>(survey.undecided);
      idle = 0;
    }
    if (++idle > patience(dimensions)) {
      ++tide;
      idle = 0;
    }
  }
  if (searching == 0 && age < UINT32_MAX) ++age;
  waited = 0;
  span = windows_for(s, searching != 0     ? patches_to_search(s, dimensions, tide)
                        : in_fine_phase(s) ? patches_to_refine(s, age)
                                           : 0);
}

std::int32_t Schedule::flat_below(bool is_flat) const {
  if (searching != 0) return tide % 2 != 0 ? margin(tide) : -margin(tide);
  return is_flat ? one / 10 : -one / 10;  // so that the noise of its sums does not turn it
}

std::int32_t Schedule::mild_below(const Settings& s) const {
  return in_fine_phase(s) ? 3 * one / 4 : one / 4;  // large steps blunt a sparse source
}

bool Schedule::finished(const Settings& s) const {
  return age >= s.anneal && (s.rows == 0 || s.fine == 0 || step_floor(s, age) <= finest_floor(s));
}

std::uint64_t Schedule::windows_left(const Settings& s) const {
  if (finished(s)) return 0;
  Schedule ahead = *this;
  std::uint64_t windows = span - waited;
  if (age + 1 < s.anneal) {
    windows += s.anneal - age - 1;
    ahead.age = s.anneal - 1;
  }
  while (++ahead.age, !ahead.finished(s)) {
    windows += windows_for(s, patches_to_refine(s, ahead.age));
  }
  return windows;
}

bool Schedule::transfer(Archive& archive, const Settings& s, std::uint64_t updates) {
  if (archive.version > 1) return archive.fields(*this) && waited < span && span <= max_window;
  *this = {.age = static_cast<std::uint32_t>(std::min<std::uint64_t>(updates, s.anneal))};
  return true;
}

}  // namespace qcortex
