#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include "host_tools/numerics/analysis/statistics.hpp"
#include "host_tools/numerics/pca/whitening.hpp"
#include "host_tools/studies/paper/report.hpp"

namespace qcortex::host::paper {
namespace {

using Group = std::span<const Runs>;
using Claims = std::vector<Claim>;

constexpr double endless = std::numeric_limits<double>::infinity();
constexpr double large = small_coefficients.reach;
/// The correlation from which two curves count as having one shape.
constexpr double alike = 0.8;

Group pointwise(const Findings& findings) { return Group(findings.runs).first(5); }
/// abs, exp and cauchy.
Group priors(const Findings& findings) { return Group(findings.runs).subspan(2, 3); }

/// The greatest `figure(runs)` in `group`; NaN if any is.
template <class Figure>
double most_of(Group group, Figure figure) {
  double most = -endless;
  for (const double next : values_of(group, figure)) {
    if (std::isnan(next) || next > most) most = next;
  }
  return most;
}

template <class Figure>
double least_of(Group group, Figure figure) {
  return -most_of(group, [&](const Runs& runs) { return -figure(runs); });
}

Claims on_methods(const Replication& study, const Findings& findings) {
  const std::string lead =
      fmt::format("RPROP's lead in the whole objective after {} iterations of {}",
                  study.protocol.iterations, definition(probe_objective).name);
  return {
      {"Methods", "The kept components hold over 95% of the variance",
       "their share of what the dropped component leaves", 0.95, endless,
       study.whitening->variance_kept()},
      {"Methods", "RPROP converges faster than scaled gradient descent, at a stable scale", lead, 0,
       endless, findings.rprop.most() - study.steady_descent.most()},
      {"Methods", "RPROP converges faster than scaled gradient descent, even if the scale adapts",
       lead, 0, endless, findings.rprop.most() - study.adaptive_descent.most()}};
}

Claims on_effective_objectives(const Replication& /*study*/, const Findings& findings) {
  const double gap = most_of(priors(findings), [&](const Runs& first) {
    return most_of(priors(findings), [&](const Runs& second) {
      return first.all.effective.scaled().beyond(large).largest_gap(second.all.effective.scaled());
    });
  });
  const auto likeness = [&](const Curve& curve) {
    return least_of(priors(findings),
                    [&](const Runs& prior) { return curve.correlation(prior.all.effective); });
  };
  const auto has_trough = [](const Runs& runs) {
    const Curve& curve = runs.all.effective;
    return curve.above(0).least() < std::min(curve.at(0), curve.at(all_coefficients.reach));
  };
  return {
      {"Figure 2", "The effective abs, exp and cauchy are almost identical for large values",
       "the largest gap between the scaled curves", -endless, 0.1, gap},
      {"Figure 2", "They resemble kurtosis for large values", "the least correlation of the curves",
       alike, endless, likeness(findings.of(Objective::kurtosis).all.effective.beyond(large))},
      {"Figure 2", "They resemble skewness for large positive values",
       "the least correlation of the curves", alike, endless,
       likeness(findings.of(Objective::skewness).all.effective.above(large))},
      {"Figure 2", "All five punish intermediate activity",
       fmt::format("how many are lower between 0 and {} than at both", all_coefficients.reach), 5,
       endless, static_cast<double>(std::ranges::count_if(pointwise(findings), has_trough))}};
}

Claims on_distributions(const Replication& /*study*/, const Findings& findings) {
  const auto large_agreement = [](const Runs& runs) {
    return runs.all.change.beyond(large).correlation(runs.all.effective);
  };
  const auto small_agreement = [](const Runs& runs) {
    return runs.small.change.correlation(runs.small.effective);
  };
  const auto peak_over_prior = [](const Runs& runs) {
    const auto fall = [](const Curve& curve) {
      return curve.at(0) / std::sqrt(curve.at(-0.5) * curve.at(0.5));
    };
    const auto [a, objective] = objective_curve(runs.objective(), small_coefficients);
    return fall(runs.small.density) / fall({a, objective.exp()});
  };
  const double aligned_likeness = least_of(findings.runs, [&](const Runs& first) {
    return least_of(findings.runs, [&](const Runs& second) {
      return first.small.change.aligned().correlation(second.small.change.aligned());
    });
  });
  return {
      {"Figure 3", "d(a) agrees with the effective objective for large coefficients",
       "the least correlation of the two curves", alike, endless,
       least_of(pointwise(findings), large_agreement)},
      {"Figure 3", "The histograms peak sharply at zero, unlike their priors",
       "the least fall in density from 0 to ±0.5, over that of the prior", 1.25, endless,
       least_of(pointwise(findings), peak_over_prior)},
      {"Figure 4", "Small coefficients do not follow the prior",
       "the greatest correlation of d(a) with its effective objective", -endless, alike,
       most_of(pointwise(findings), small_agreement)},
      {"Figure 4", "Their distributions have one shape, and only the maximum's position differs",
       "the least correlation between two aligned d(a)", alike, endless, aligned_likeness}};
}

Claims on_fields(const Replication& study, const Findings& findings) {
  const auto gabors = [](const Runs& runs) { return gabor_share(runs.converged.fields.fits); };
  const auto radius = [](const Runs& runs) { return runs.converged.radius; };
  const auto misfit = [](const Runs& runs) { return 1 - runs.converged.r_squared; };
  const auto overfit = [](const Runs& runs) { return runs.converged.overfit; };
  const Group three = priors(findings);
  const Runs& kurtosis = findings.of(Objective::kurtosis);
  const double widest = most_of(three, radius);
  return {{"Figure 5", "Every objective gives oriented, band-pass fields",
           "the least share that fit a Gabor", 0.75, endless, least_of(findings.runs, gabors)},
          {"Figure 5", "It takes strong decorrelation to localise the fields",
           fmt::format("the radius under 1/{} of lambda, over that under lambda", weakening), 1.1,
           endless, findings.weak.radius / radius(findings.of(probe_objective))},
          {"Figure 5", "abs, exp and cauchy give Gabors", "the least share that fit one", 0.9,
           endless, least_of(three, gabors)},
          {"Figure 5", "Those fields are small", "the greatest radius, over that before learning",
           -endless, 0.75, widest / study.start.radius},
          {"Figure 5", "Those fields are similar", "the greatest radius over the least", -endless,
           1.2, widest / least_of(three, radius)},
          {"Figure 5", "kurtosis gives more elaborate fields",
           "its median 1 − R², over the greatest of those three", 1.25, endless,
           misfit(kurtosis) / most_of(three, misfit)},
          {"Figure 5", "kurtosis overfits",
           "its ratio of batch to held-out kurtosis, over the greatest of those three", 1.25,
           endless, overfit(kurtosis) / most_of(three, overfit)},
          {"Figure 5", "skewness gives dark lines on a bright ground",
           "the share that are elongated Gabors with a dominant trough", 0.5, endless,
           findings.of(Objective::skewness).converged.dark_lines},
          {"Figure 5", "squares lies between those three and kurtosis",
           "its radius, where theirs is 0 and that of kurtosis is 1", 0, 1,
           (radius(findings.of(Objective::squares)) - widest) / (radius(kurtosis) - widest)}};
}

std::string criterion(const Claim& claim) {
  if (claim.most == endless) return fmt::format("≥ {}", claim.least);
  if (claim.least == -endless) return fmt::format("≤ {}", claim.most);
  return fmt::format("{} to {}", claim.least, claim.most);
}

}  // namespace

Claims judge_claims(const Replication& study) {
  Claims claims;
  for (const auto topic : {on_methods, on_effective_objectives, on_distributions, on_fields}) {
    const Claims in_q16 = topic(study, study.arithmetics[0]);
    const Claims in_float = topic(study, study.arithmetics[1]);
    for (std::size_t i = 0; i < in_q16.size(); ++i) {
      claims.emplace_back(in_q16[i]).floating = in_float[i].floating;
    }
  }
  return claims;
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
    table.add_row({claim.source, claim.statement, claim.measure, criterion(claim), claim.q16,
                   claim.floating, claim.verdict()});
  }
  return table;
}

}  // namespace qcortex::host::paper
