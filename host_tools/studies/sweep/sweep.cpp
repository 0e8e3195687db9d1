#include "host_tools/studies/sweep/sweep.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "host_tools/model/word_length.hpp"
#include "host_tools/numerics/analysis/sparseness.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

/// The word lengths on each quantity's curve. The last is the most that the search will give it.
const std::array<std::vector<int>, quantities.size()> curve_bits{{{2, 3, 4, 5, 6, 8, 16},
                                                                  {2, 3, 4, 5, 6, 8, 16},
                                                                  {2, 3, 4, 5, 6, 8, 16},
                                                                  {8, 10, 12, 16, 32},
                                                                  {4, 5, 6, 7, 8, 10, 12, 16},
                                                                  {2, 3, 4, 5, 6, 8, 16}}};

/// Indices of `quantities`: those that every synapse stores, and those that only pass through it.
const std::vector<std::size_t> stored{3, 4, 5};
const std::vector<std::size_t> passing{0, 1, 2};

/// A word length for each of `quantities`.
using Bits = std::array<int, quantities.size()>;

/// `extra` more for each quantity that has room.
Bits wider(Bits bits, int extra) {
  for (std::size_t quantity = 0; quantity < quantities.size(); ++quantity) {
    bits[quantity] = std::min(bits[quantity] + extra, curve_bits[quantity].back());
  }
  return bits;
}

std::vector<Formats> curve_formats(const Settings& settings) {
  std::vector<Formats> all;
  for (std::size_t quantity = 0; quantity < quantities.size(); ++quantity) {
    for (const int bits : curve_bits[quantity]) {
      WordLengths wanted;
      wanted[quantity].bits = bits;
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
    if (widen()) {
      trim();
      confirm();
    }
    return std::move(result_);
  }

 private:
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
    for (std::size_t quantity = 0; quantity < quantities.size(); ++quantity) {
      const std::vector<int>& bits = curve_bits[quantity];
      result_.curves[quantity].assign(next, next + std::ssize(bits));
      least_[quantity] = bits.front();
      for (const int length : bits) {
        if (!next++->meets()) least_[quantity] = std::min(length + 1, bits.back());
      }
    }
  }

  Formats formats_of(const Bits& bits) const {
    WordLengths wanted;
    for (std::size_t quantity = 0; quantity < quantities.size(); ++quantity) {
      wanted[quantity].bits = bits[quantity];
    }
    return with_word_lengths(design_.settings, wanted);
  }

  /// The search favours what is lucky with its seeds, so it asks for their noise to spare.
  double seed_noise() const {
    std::vector<double> deviations{0};
    for (const auto& curve : result_.curves) {
      for (const Point& point : curve) deviations.push_back(point.quality.deviation);
    }
    std::ranges::sort(deviations);
    return 2 * deviations[deviations.size() / 2];
  }

  /// Keeps `bits` if they meet the target with `spare`.
  bool attempt(std::string action, const Bits& bits, double spare) {
    const Point point = measure({formats_of(bits)}, 0, plan_.seeds, "searching")[0];
    const bool kept = point.margin >= spare;
    result_.search.push_back({std::move(action), point, kept});
    if (kept) path_.push_back(bits);
    return kept;
  }

  /// Losses add up, so all quantities together need more bits than each does alone.
  bool widen() {
    Bits start = least_;
    // These cost no memory, so they must not hold up the narrowing of those that do.
    for (const std::size_t quantity : passing) start[quantity] += 3;
    for (int extra = 2;; extra = 2 * extra - 1) {
      const Bits bits = wider(start, extra);
      const bool last = wider(bits, 1) == bits;
      if (attempt("a wide start", bits, last ? 0 : seed_noise())) return true;
      if (last) return false;
    }
  }

  /// Takes a bit from each of a group in turn, until none can spare one.
  void trim() {
    for (std::vector<std::size_t> group : {stored, passing}) {
      while (!group.empty()) {
        std::vector<std::size_t> trimmed;
        for (const std::size_t quantity : group) {
          Bits bits = path_.back();
          const std::string action =
              fmt::format("a bit less for the {}", quantities[quantity].name);
          if (--bits[quantity] >= least_[quantity] && attempt(action, bits, seed_noise())) {
            trimmed.push_back(quantity);
          }
        }
        group = trimmed;
      }
    }
  }

  /// Goes back along the path and on beyond its start, ever faster, until formats hold up on
  /// seeds that are new to them.
  void confirm() {
    const int steps = static_cast<int>(path_.size()) - 1;
    int later = plan_.seeds;
    for (int back = 0, extra = 0;; later += plan_.fresh_seeds) {
      const Bits bits = wider(path_[steps - back], extra);
      const Point fresh = measure({formats_of(bits)}, later, plan_.fresh_seeds, "confirming")[0];
      const char* action = back + extra == 0 ? "on fresh seeds" : "wider on fresh seeds";
      result_.search.push_back({action, fresh, fresh.meets()});
      if (fresh.meets()) result_.smallest = fresh;
      if (fresh.meets() || wider(bits, 1) == bits) return;
      if (back == steps) extra += 1 + extra / 2;
      back = std::min(2 * back + 2, steps);
    }
  }

  const Design& design_;
  const SweepPlan& plan_;
  CellStore& store_;
  double chance_;
  Bits least_{};            ///< one more than the widest that failed on its own
  std::vector<Bits> path_;  ///< what the search has kept, from wide to narrow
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
