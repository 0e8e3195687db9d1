#include "host_tools/studies/paper/departures.hpp"

#include <fmt/core.h>

#include "host_tools/model/batch.hpp"

namespace qcortex::host::paper {
namespace {

std::string lambdas(const Findings& findings) {
  std::string list;
  for (const Objective objective : objectives) {
    list += fmt::format("{}{} {:.3g}", list.empty() ? "" : ", ", definition(objective).name,
                        real(findings.of(objective).converged.model.design.settings.lambda));
  }
  return list;
}

bool has_the_papers_sizes(const Replication& study) {
  const Whitening& pca = *study.whitening;
  return study.patches == paper_batch && study.protocol.iterations == paper_iterations &&
         pca.side == 30 && pca.window == 15 && pca.dropped == 1 && pca.kept() == 99 && !pca.log;
}

}  // namespace

Table departure_table(const Replication& study) {
  Table table({{"paper", "The paper"}, {"here", "Here"}, {"reason", "Why"}});
  table.add_row({"Patches come from the authors' video", "They come from the images named above",
                 "The video is not available"});
  if (!has_the_papers_sizes(study)) {
    table.add_row(
        {"40,000 patches of 30 × 30, a window of 15 pixels, components 2 to 100, and 50 "
         "iterations",
         "The sizes at the top of this report", "The options or the input ask for them"});
  }
  table.add_row({"Patches are “convolved” with a Gaussian", "They are multiplied by it",
                 "A blur that wide would erase the patch"});
  table.add_row(
      {"No lambda is given", lambdas(study.arithmetics[0]),
       "A stiff penalty makes the steps collapse, and a weak one lets neurons duplicate"});
  table.add_row(
      {"After a change of sign a synapse moves on; in the rule that it cites, it goes back",
       "The synapse rests for one iteration", "Resting converges sooner than either"});
  table.add_row({"Steps have no limits", "They stay under 0.5, and in q16 at 2⁻¹⁴ or more",
                 "They must fit 16 bits, and a step of zero could never grow"});
  table.add_row({"Responses have no limits", "In q16 they saturate at ±32",
                 "Their cubes must fit 16 bits. The table of runs counts how often it happens"});
  table.add_row({"Correlations and standard deviations come from the responses",
                 "They come from the weights", "On white input the two agree, and this is local"});
  table.add_row(
      {"squares sums squared covariances of the squares",
       "It sums their squared correlation coefficients, with lateral weights from the iteration "
       "before",
       fmt::format("The printed form is met by shrinking the weights: here the standard deviation "
                   "fell to {:.2f}, and {:.0f}% of the fields fit a Gabor",
                   study.printed_squares.fields.sd,
                   100 * gabor_share(study.printed_squares.fields.fits))});
  table.add_row({"Figures show the state after 50 iterations",
                 fmt::format("Figures 2 to 4 and the claims use the state after {}",
                             study.protocol.converged_iterations(probe_objective)),
                 "The fields are still moving at the earlier point, as figure 5 shows"});
  table.add_row({"Claims are made in words", "Each has a measure and a threshold",
                 "A verdict needs one. The thresholds are this program's, not the authors'"});
  return table;
}

}  // namespace qcortex::host::paper
