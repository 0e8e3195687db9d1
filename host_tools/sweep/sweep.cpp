#include "host_tools/sweep/sweep.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "host_tools/analysis/sparseness.hpp"
#include "host_tools/learning/word_length.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

/// The word lengths on each signal's curve. The last is the most that the search will give it.
const std::array<std::vector<int>, signals.size()> curve_bits{{{2, 3, 4, 5, 6, 8, 16},
                                                               {2, 3, 4, 5, 6, 8, 16},
                                                               {2, 3, 4, 5, 6, 8, 16},
                                                               {8, 10, 12, 14, 16, 20, 32},
                                                               {4, 6, 7, 8, 9, 10, 12, 16},
                                                               {2, 3, 4, 5, 6, 8, 16}}};

/// A word length for each of `signals`.
using Bits = std::array<int, signals.size()>;

std::vector<Formats> curve_formats(const Settings& settings) {
  std::vector<Formats> all;
  for (std::size_t signal = 0; signal < signals.size(); ++signal) {
    for (const int bits : curve_bits[signal]) {
      WordLengths wanted;
      wanted[signal].bits = bits;
      all.push_back(with_word_lengths(settings, wanted));
    }
  }
  return all;
}

/// Float, then each of `formats`, with `seeds` seeds each.
std::vector<Design> cells_for(const Design& design, const std::vector<Formats>& formats,
                              int seeds) {
  std::vector<Design> cells;
  const auto add = [&](const Design& cell) {
    for (int seed = 0; seed < seeds; ++seed) cells.push_back(with_later_seed(cell, seed));
  };
  add(in_float(design));
  for (const Formats& each : formats) {
    Design cell = design;
    cell.settings.formats = each;
    add(cell);
  }
  return cells;
}

class Sweeper {
 public:
  Sweeper(const Design& design, const Experiment& experiment, const SweepPlan& plan,
          CellStore& store)
      : design_(design), plan_(plan), store_(store), chance_(chance_loss(experiment.held_out)) {}

  Sweep run() && {
    measure({}, 0, plan_.seeds, "running float");
    draw_curves();
    Bits bits = least_;
    if (!record("each signal at its own least", bits).meets() && !widen(bits)) {
      return std::move(result_);
    }
    trim(bits);
    // The search has favoured what was lucky with its seeds, so each confirmation takes new ones.
    for (int later = plan_.seeds;; later += plan_.fresh_seeds) {
      const Point fresh = measure({formats_of(bits)}, later, plan_.fresh_seeds, "confirming")[0];
      result_.search.push_back({"the same on fresh seeds", fresh});
      if (fresh.meets()) result_.smallest = fresh;
      if (fresh.meets() || !widen(bits)) return std::move(result_);
    }
  }

 private:
  struct Neighbour {
    std::size_t signal;
    Bits bits;
    Point point;
  };

  /// Against float with the same seeds, which start `later` than the design's.
  std::vector<Point> measure(const std::vector<Formats>& formats, int later, int seeds,
                             const std::string& label) {
    const auto results =
        store_.results(cells_for(with_later_seed(design_, later), formats, seeds), label);
    const auto group = [&](std::size_t i) { return std::span(results).subspan(i * seeds, seeds); };
    const QualityScale scale{chance_, spread_of(group(0), &CellResult::loss).mean};
    if (!scale.meaningful()) {
      fail(
          "float itself learns next to nothing from this data with these settings, so there is "
          "no quality to measure");
    }
    const double limit = spread_of(group(0), &CellResult::correlation).mean + correlation_tolerance;
    if (later == 0) result_.correlation_limit = limit;
    std::vector<Point> points;
    for (std::size_t i = 0; i < formats.size(); ++i) {
      const Spread quality =
          spread_of(group(i + 1), [&](const CellResult& cell) { return scale(cell.loss); });
      const double correlation = spread_of(group(i + 1), &CellResult::correlation).mean;
      points.push_back({formats[i], quality, correlation,
                        std::min(quality.mean - plan_.target, limit - correlation)});
    }
    return points;
  }

  void draw_curves() {
    const auto points = measure(curve_formats(design_.settings), 0, plan_.seeds, "sweeping");
    auto next = points.begin();
    for (std::size_t signal = 0; signal < signals.size(); ++signal) {
      const std::vector<int>& bits = curve_bits[signal];
      result_.curves[signal].assign(next, next + std::ssize(bits));
      least_[signal] = bits.front();
      for (const int length : bits) {
        if (!next++->meets()) least_[signal] = std::min(length + 1, bits.back());
      }
    }
  }

  Formats formats_of(const Bits& bits) const {
    WordLengths wanted;
    for (std::size_t signal = 0; signal < signals.size(); ++signal) {
      wanted[signal].bits = bits[signal];
    }
    return with_word_lengths(design_.settings, wanted);
  }

  Point record(std::string action, const Bits& bits) {
    const Point point = measure({formats_of(bits)}, 0, plan_.seeds, "searching")[0];
    result_.search.push_back({std::move(action), point});
    return point;
  }

  /// `bits` with one signal changed by `change`, for each signal that has room.
  std::vector<Neighbour> neighbours(const Bits& bits, int change) {
    std::vector<std::pair<std::size_t, Bits>> changed;
    std::vector<Formats> formats;
    for (std::size_t signal = 0; signal < signals.size(); ++signal) {
      Bits other = bits;
      other[signal] += change;
      if (other[signal] < least_[signal] || other[signal] > curve_bits[signal].back()) continue;
      changed.emplace_back(signal, other);
      formats.push_back(formats_of(other));
    }
    const auto points = measure(formats, 0, plan_.seeds, "searching");
    std::vector<Neighbour> all;
    for (std::size_t i = 0; i < points.size(); ++i) {
      all.push_back({changed[i].first, changed[i].second, points[i]});
    }
    return all;
  }

  /// Adds bits, each where it helps most, until the target is met. False if none are left to add.
  bool widen(Bits& bits) {
    for (;;) {
      const auto wider = neighbours(bits, 1);
      if (wider.empty()) return false;
      const Neighbour& best =
          *std::ranges::max_element(wider, {}, [](const Neighbour& n) { return n.point.margin; });
      bits = best.bits;
      record(fmt::format("a bit more for the {}", signals[best.signal].name), bits);
      if (best.point.meets()) return true;
    }
  }

  /// Takes back bits that later ones made needless, first those that each synapse stores.
  void trim(Bits& bits) {
    for (;;) {
      auto narrower = neighbours(bits, -1);
      std::erase_if(narrower, [](const Neighbour& n) { return !n.point.meets(); });
      if (narrower.empty()) return;
      bits = narrower.back().bits;
      record(fmt::format("a bit less for the {}", signals[narrower.back().signal].name), bits);
    }
  }

  const Design& design_;
  const SweepPlan& plan_;
  CellStore& store_;
  double chance_;
  Bits least_{};  ///< one more than the widest that failed on its own
  Sweep result_;
};

}  // namespace

std::vector<Design> curve_cells(const Design& design, const SweepPlan& plan) {
  std::vector<Design> cells;
  for (const Design& cell : cells_for(design, curve_formats(design.settings), plan.seeds)) {
    if (std::ranges::count(cells, cell) == 0) cells.push_back(cell);
  }
  return cells;
}

Sweep run_sweep(const Design& design, const Experiment& experiment, const SweepPlan& plan,
                CellStore& store) {
  return Sweeper(design, experiment, plan, store).run();
}

}  // namespace qcortex::host
