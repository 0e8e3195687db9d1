#include "host_tools/studies/comparison/field_report.hpp"

#include <fmt/core.h>

#include "host_tools/numerics/analysis/similarity.hpp"

namespace qcortex::host {
namespace {

bool sees_images(const Whitening* whitening) { return whitening != nullptr && whitening->side > 0; }

}  // namespace

Png field_picture(const Matrix& weights, const Whitening* whitening) {
  return sees_images(whitening) ? field_sheet(whitening->basis(weights), whitening->side)
                                : heat_map(weights);
}

void report_fields(const NamedWeights& first, const NamedWeights& second,
                   const Whitening* whitening, ReportFolder& report) {
  const Matching matching = match_neurons(first.weights, second.weights);
  const char* shown = sees_images(whitening) ? "basis functions" : "weights, a neuron to a row";
  report.page.figures(
      {{field_picture(first.weights, whitening), fmt::format("{}: {}", first.name, shown)},
       {field_picture(matching.aligned, whitening),
        fmt::format("{}: the matching neurons, in the same places", second.name)}});
  Table pairs({{"neuron"}, {"partner"}, {"cosine"}});
  for (Eigen::Index n = 0; n < matching.cosine.size(); ++n) {
    pairs.add_row({n, matching.partner[n], matching.cosine(n)});
  }
  report.keep("neurons", pairs);
}

}  // namespace qcortex::host
