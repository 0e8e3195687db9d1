#include "host_tools/studies/paper/claims.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <span>

namespace qcortex::host::paper {
namespace {

using Group = std::span<const Objective>;

constexpr double endless = std::numeric_limits<double>::infinity();
constexpr double edge = small_coefficients.reach;
/// The correlation from which two curves count as having one shape.
constexpr double alike = 0.8;

constexpr Group pointwise = Group(objectives).first(5);
constexpr Group priors = Group(objectives).subspan(2, 3);  // abs, exp and cauchy

/// The greatest `figure(objective)` in `group`; NaN if any is.
template <class Figure>
double most_of(Group group, Figure figure) {
  double most = -endless;
  for (const Objective objective : group) {
    const double next = figure(objective);
    if (std::isnan(next) || next > most) most = next;
  }
  return most;
}

template <class Figure>
double least_of(Group group, Figure figure) {
  return -most_of(group, [&](Objective objective) { return -figure(objective); });
}

/// The figure of each claim, in one arithmetic.
class Measures {
 public:
  Measures(const Replication& study, const Findings& findings)
      : study_(study), findings_(findings) {}

  double variance_kept() const { return study_.whitening->variance_kept(); }
  double lead_over_steady_descent() const { return lead_over(study_.steady_descent); }
  double lead_over_adaptive_descent() const { return lead_over(study_.adaptive_descent); }

  double gap_between_priors() const {
    return most_of(priors, [&](Objective first) {
      return most_of(priors, [&](Objective second) {
        return largest_gap(large(effective(first).scaled()), effective(second).scaled());
      });
    });
  }

  double likeness_to_kurtosis() const { return likeness(large(effective(Objective::kurtosis))); }
  double likeness_to_skewness() const {
    return likeness(effective(Objective::skewness).between(edge, endless));
  }

  double objectives_with_a_trough() const {
    return static_cast<double>(std::ranges::count_if(pointwise, [&](Objective objective) {
      const Curve curve = effective(objective);
      return curve.between(0, endless).least() < std::min(curve.at(0), curve.y.back());
    }));
  }

  double agreement_when_large() const {
    return least_of(pointwise, [&](Objective objective) {
      return correlation(large(findings_.of(objective).all.change), effective(objective));
    });
  }

  double peak_over_prior() const {
    const auto fall = [](double centre, double left, double right) {
      return centre / std::sqrt(left * right);
    };
    return least_of(pointwise, [&](Objective objective) {
      const Curve& density = findings_.of(objective).small.density;
      const Curve prior = objective_curve(objective, small_coefficients);
      return fall(density.at(0), density.at(-0.5), density.at(0.5)) /
             fall(std::exp(prior.at(0)), std::exp(prior.at(-0.5)), std::exp(prior.at(0.5)));
    });
  }

  double agreement_when_small() const {
    return most_of(pointwise, [&](Objective objective) {
      const Distribution& small = findings_.of(objective).small;
      return correlation(small.change, small.effective);
    });
  }

  double likeness_when_aligned() const {
    return least_of(objectives, [&](Objective first) {
      return least_of(objectives, [&](Objective second) {
        return correlation(findings_.of(first).small.change.aligned(),
                           findings_.of(second).small.change.aligned());
      });
    });
  }

  double gabors_of_all() const { return least_gabor_share(objectives); }
  double gabors_of_priors() const { return least_gabor_share(priors); }
  double widening_when_weak() const {
    return findings_.weak.fields.radius / radius(probe_objective);
  }
  double size_of_priors() const { return widest_prior() / study_.start.radius; }

  double unlikeness_of_priors() const {
    return widest_prior() / least_of(priors, [&](Objective which) { return radius(which); });
  }

  double misfit_of_kurtosis() const {
    const auto misfit = [&](Objective objective) { return 1 - fields(objective).r_squared; };
    return misfit(Objective::kurtosis) / most_of(priors, misfit);
  }

  double overfit_of_kurtosis() const {
    const auto overfit = [&](Objective objective) { return fields(objective).overfit; };
    return overfit(Objective::kurtosis) / most_of(priors, overfit);
  }

  double dark_lines() const { return fields(Objective::skewness).dark_lines; }

  double place_of_squares() const {
    return (radius(Objective::squares) - widest_prior()) /
           (radius(Objective::kurtosis) - widest_prior());
  }

 private:
  static Curve large(const Curve& curve) { return curve.at_sizes(edge, endless); }

  const Curve& effective(Objective objective) const {
    return findings_.of(objective).all.effective;
  }
  const Fields& fields(Objective objective) const {
    return findings_.of(objective).converged.fields;
  }
  double radius(Objective objective) const { return fields(objective).radius; }

  double lead_over(const Curve& rival) const { return findings_.rprop.y.back() - rival.y.back(); }

  double likeness(const Curve& curve) const {
    return least_of(priors, [&](Objective prior) { return correlation(curve, effective(prior)); });
  }

  double least_gabor_share(Group group) const {
    return least_of(group,
                    [&](Objective objective) { return gabor_share(fields(objective).fits); });
  }

  double widest_prior() const {
    return most_of(priors, [&](Objective objective) { return radius(objective); });
  }

  const Replication& study_;
  const Findings& findings_;
};

std::string criterion(const Claim& claim) {
  if (claim.most == endless) return fmt::format("≥ {}", claim.least);
  if (claim.least == -endless) return fmt::format("≤ {}", claim.most);
  return fmt::format("{} to {}", claim.least, claim.most);
}

}  // namespace

bool Claim::holds() const {
  return std::ranges::all_of(figures,
                             [&](double figure) { return figure >= least && figure <= most; });
}

std::vector<Claim> judge_claims(const Replication& study) {
  const auto both = [&](double (Measures::*figure)() const) {
    return std::array{std::invoke(figure, Measures(study, study.arithmetics[0])),
                      std::invoke(figure, Measures(study, study.arithmetics[1]))};
  };
  const std::string lead =
      fmt::format("RPROP's lead in the whole objective after {} iterations of {}",
                  study.protocol.iterations, definition(probe_objective).name);
  return {
      {"Methods", "The kept components hold over 95% of the variance",
       "their share of what the dropped component leaves", 0.95, endless,
       both(&Measures::variance_kept)},
      {"Methods", "RPROP converges faster than scaled gradient descent, at a stable scale", lead, 0,
       endless, both(&Measures::lead_over_steady_descent)},
      {"Methods", "RPROP converges faster than scaled gradient descent, even if the scale adapts",
       lead, 0, endless, both(&Measures::lead_over_adaptive_descent)},
      {"Figure 2", "The effective abs, exp and cauchy are almost identical for large values",
       "the largest gap between the scaled curves", -endless, 0.1,
       both(&Measures::gap_between_priors)},
      {"Figure 2", "They resemble kurtosis for large values", "the least correlation of the curves",
       alike, endless, both(&Measures::likeness_to_kurtosis)},
      {"Figure 2", "They resemble skewness for large positive values",
       "the least correlation of the curves", alike, endless,
       both(&Measures::likeness_to_skewness)},
      {"Figure 2", "All five punish intermediate activity",
       fmt::format("how many are lower between 0 and {} than at both", all_coefficients.reach), 5,
       endless, both(&Measures::objectives_with_a_trough)},
      {"Figure 3", "d(a) agrees with the effective objective for large coefficients",
       "the least correlation of the two curves", alike, endless,
       both(&Measures::agreement_when_large)},
      {"Figure 3", "The histograms peak sharply at zero, unlike their priors",
       "the least fall in density from 0 to ±0.5, over that of the prior", 1.25, endless,
       both(&Measures::peak_over_prior)},
      {"Figure 4", "Small coefficients do not follow the prior",
       "the greatest correlation of d(a) with its effective objective", -endless, alike,
       both(&Measures::agreement_when_small)},
      {"Figure 4", "Their distributions have one shape, and only the maximum's position differs",
       "the least correlation between two aligned d(a)", alike, endless,
       both(&Measures::likeness_when_aligned)},
      {"Figure 5", "Every objective gives oriented, band-pass fields",
       "the least share that fit a Gabor", 0.75, endless, both(&Measures::gabors_of_all)},
      {"Figure 5", "It takes strong decorrelation to localise the fields",
       fmt::format("the radius under 1/{} of lambda, over that under lambda", weakening), 1.1,
       endless, both(&Measures::widening_when_weak)},
      {"Figure 5", "abs, exp and cauchy give Gabors", "the least share that fit one", 0.9, endless,
       both(&Measures::gabors_of_priors)},
      {"Figure 5", "Those fields are small", "the greatest radius, over that before learning",
       -endless, 0.75, both(&Measures::size_of_priors)},
      {"Figure 5", "Those fields are similar", "the greatest radius over the least", -endless, 1.2,
       both(&Measures::unlikeness_of_priors)},
      {"Figure 5", "kurtosis gives more elaborate fields",
       "its median 1 − R², over the greatest of those three", 1.25, endless,
       both(&Measures::misfit_of_kurtosis)},
      {"Figure 5", "kurtosis overfits",
       "its ratio of batch to held-out kurtosis, over the greatest of those three", 1.25, endless,
       both(&Measures::overfit_of_kurtosis)},
      {"Figure 5", "skewness gives dark lines on a bright ground",
       "the share that are elongated Gabors with a dominant trough", 0.5, endless,
       both(&Measures::dark_lines)},
      {"Figure 5", "squares lies between those three and kurtosis",
       "its radius, where theirs is 0 and that of kurtosis is 1", 0, 1,
       both(&Measures::place_of_squares)},
  };
}

std::string tally(const std::vector<Claim>& claims) {
  return fmt::format("{} of {} claims hold on this data",
                     std::ranges::count_if(claims, &Claim::holds), claims.size());
}

Table claim_table(const std::vector<Claim>& claims) {
  Table table({{"source", "Source"},
               {"claim", "Claim"},
               {"measure", "Measure"},
               {"criterion", "Criterion"},
               {"q16", "q16", 2},
               {"float", "Float", 2},
               {"verdict", "Verdict"}});
  for (const Claim& claim : claims) {
    table.add_row({claim.source, claim.statement, claim.measure, criterion(claim), claim.figures[0],
                   claim.figures[1], claim.verdict()});
  }
  return table;
}

}  // namespace qcortex::host::paper
