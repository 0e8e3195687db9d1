#include "host_tools/studies/sweep/sweep.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host_tools/model/word_length.hpp"
#include "host_tools/numerics/analysis/statistics.hpp"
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

Formats with_one_length(const Settings& settings, std::size_t quantity, int bits) {
  WordLengths wanted;
  wanted[quantity].bits = bits;
  return with_word_lengths(settings, wanted);
}

class Sweeper {
 public:
  Sweeper(const Design& design, const Experiment& experiment, const SweepPlan& plan,
          const Learn& learn)
      : design_(design),
        experiment_(experiment),
        plan_(plan),
        learn_(learn),
        judge_(judge_for(0, plan.seeds)) {}

  Sweep run() && {
    judge_.try_formats({}, "running float");
    if (!judge_.standard().is_demanding()) {
      fail(
          "float itself learns next to nothing from this data with these settings, so there is "
          "no quality to measure");
    }
    draw_curves();
    if (widen()) {
      trim();
      confirm();
    }
    return std::move(result_);
  }

 private:
  /// Its seeds start `later` than the design's.
  Judge judge_for(int later, int seeds) const {
    return {with_later_seed(design_, later), experiment_, plan_.judge(seeds), learn_};
  }

  /// The judge forgives the noise between seeds, and a sweep does not. Its search favours what is
  /// lucky with its seeds, so that asks for some quality and separation `to_spare`.
  SweepPoint point_of(const Trial& trial, const Judge& judge, bool to_spare = false) const {
    SweepPoint point{trial, judge.standard().quality(trial)};
    for (Run& run : point.runs) run.model = {};  // a sweep has too many to keep
    const auto failed = std::ranges::find(trial.checks, Result::failed, &Check::result);
    if (point.quality.mean < plan_.target + (to_spare ? seed_noise_ : 0)) {
      point.miss = "sparseness";
    } else if (failed != trial.checks.end()) {
      point.miss = failed->name;
    } else if (to_spare && point.separation_loss > plan_.separation_margin / 2) {
      point.miss = "separation";
    }
    return point;
  }

  void draw_curves() {
    const std::vector<Formats> formats = curve_formats(design_.settings);
    const std::vector<Trial> trials = judge_.try_formats(formats, "sweeping");
    std::vector<double> deviations{0};
    for (std::size_t quantity = 0; quantity < quantities.size(); ++quantity) {
      const std::vector<int>& lengths = curve_bits[quantity];
      least_[quantity] = lengths.front();
      for (const int bits : lengths) {
        const auto place =
            std::ranges::find(formats, with_one_length(design_.settings, quantity, bits));
        const SweepPoint point = point_of(trials[place - formats.begin()], judge_);
        if (!point.meets()) least_[quantity] = std::min(bits + 1, lengths.back());
        if (std::isfinite(point.quality.deviation)) deviations.push_back(point.quality.deviation);
        result_.curves[quantity].push_back(point);
      }
    }
    seed_noise_ = 2 * median(deviations);
  }

  /// Notes the attempt, and says whether `bits` meet the target.
  bool attempt(std::string action, const Bits& bits, Judge& judge, bool to_spare = false) {
    WordLengths wanted;
    for (std::size_t quantity = 0; quantity < quantities.size(); ++quantity) {
      wanted[quantity].bits = bits[quantity];
    }
    const Trial trial =
        judge.try_formats({with_word_lengths(design_.settings, wanted)}, "searching").front();
    SweepPoint& point = result_.search.emplace_back(point_of(trial, judge, to_spare));
    point.action = std::move(action);
    return point.meets();
  }

  /// Losses add up, so all quantities together need more bits than each does alone.
  bool widen() {
    Bits start = least_;
    // These cost no memory, so they must not hold up the narrowing of those that do.
    for (const std::size_t quantity : passing) start[quantity] += 3;
    for (int extra = 2;; extra = 2 * extra - 1) {
      path_ = {wider(start, extra)};
      const bool last = wider(path_[0], 1) == path_[0];
      if (attempt("a wide start", path_[0], judge_, !last)) return true;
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
          if (--bits[quantity] >= least_[quantity] && attempt(action, bits, judge_, true)) {
            path_.push_back(bits);
            trimmed.push_back(quantity);
          }
        }
        group = trimmed;
      }
    }
  }

  /// Goes back along the path and on beyond its start, ever faster, until formats hold up both on
  /// the seeds that `compare` will use and on seeds that are new to them.
  void confirm() {
    const int usual_seeds = JudgePlan().seeds;
    Judge as_compare = judge_for(0, usual_seeds);
    const int steps = static_cast<int>(path_.size()) - 1;
    int later = std::max(plan_.seeds, usual_seeds);
    for (int back = 0, extra = 0;; later += plan_.fresh_seeds()) {
      const Bits bits = wider(path_[steps - back], extra);
      const std::string width = back + extra == 0 ? "" : "wider ";
      Judge fresh = judge_for(later, plan_.fresh_seeds());
      if (attempt(width + "on the seeds of compare", bits, as_compare) &&
          attempt(width + "on fresh seeds", bits, fresh)) {
        result_.smallest = result_.search.back();
        return;
      }
      if (wider(bits, 1) == bits) return;
      if (back == steps) extra += 1 + extra / 2;
      back = std::min(2 * back + 2, steps);
    }
  }

  const Design& design_;
  const Experiment& experiment_;
  const SweepPlan& plan_;
  const Learn& learn_;
  Judge judge_;
  double seed_noise_ = 0;   ///< in quality
  Bits least_{};            ///< one more than the widest that failed on its own
  std::vector<Bits> path_;  ///< what the search has kept, from wide to narrow
  Sweep result_;
};

}  // namespace

std::vector<Formats> curve_formats(const Settings& settings) {
  std::vector<Formats> all;
  for (std::size_t quantity = 0; quantity < quantities.size(); ++quantity) {
    for (const int bits : curve_bits[quantity]) {
      const Formats formats = with_one_length(settings, quantity, bits);
      if (std::ranges::count(all, formats) == 0) all.push_back(formats);
    }
  }
  return all;
}

Sweep run_sweep(const Design& design, const Experiment& experiment, const SweepPlan& plan,
                const Learn& learn) {
  return Sweeper(design, experiment, plan, learn).run();
}

}  // namespace qcortex::host
