#include "host_tools/studies/report/fields.hpp"

#include <fmt/core.h>

#include "host_tools/numerics/analysis/similarity.hpp"
#include "host_tools/numerics/pca/whitening.hpp"

namespace qcortex::host {
namespace {

using Eigen::Index;

bool sees_images(const Whitening* whitening) { return whitening != nullptr && whitening->side > 0; }

Matrix strongest_bands(const Matrix& fields, Index pixels) {
  Matrix strongest(fields.rows(), pixels);
  for (Index n = 0; n < fields.rows(); ++n) {
    const Eigen::Map<const Matrix> bands(fields.row(n).data(), pixels, fields.cols() / pixels);
    Index band = 0;
    bands.colwise().squaredNorm().maxCoeff(&band);
    strongest.row(n) = bands.col(band);
  }
  return strongest;
}

}  // namespace

Series ImageFields::dots(const std::function<double(const Gabor&)>& x,
                         const std::function<double(const Gabor&)>& y) const {
  Series series{.mark = Mark::points};
  for (const Gabor& fit : fits) {
    if (fit.r_squared >= good_gabor_fit) series.add(x(fit), y(fit));
  }
  return series;
}

ImageFields fit_fields(const Model& model, const Sparseness& sparseness, int threads) {
  const int side = model.whitening->side;
  const Matrix basis = model.basis();
  const Matrix fitted = strongest_bands(basis, Index{side} * side);
  const std::vector<Gabor> fits = fit_gabors(fitted, side, threads);
  return {side, basis, fitted, fits, neuron_table(sparseness, fits)};
}

Table neuron_table(const Sparseness& sparseness, const std::vector<Gabor>& fits) {
  const bool measured = sparseness.loss.size() > 0;
  std::vector<Column> columns = {{"neuron", "Neuron"}};
  if (measured) {
    columns.insert(columns.end(), {{"cauchy_loss", "Mean log(1 + a²)", 4},
                                   {"excess_kurtosis", "Excess kurtosis", 1},
                                   {"skewness", "Skewness", 2}});
  }
  columns.insert(columns.end(), {{"r_squared", "Gabor R²", 3},
                                 {"orientation_degrees", "Orientation (°)", 0},
                                 {"cycles_per_pixel", "Frequency (cycles/px)", 3},
                                 {"bandwidth_octaves", "Bandwidth (octaves)", 2},
                                 {"sd_along_pixels", "SD along (px)", 1},
                                 {"sd_across_pixels", "SD across (px)", 1},
                                 {"centre_x", "x", 1},
                                 {"centre_y", "y", 1},
                                 {"carrier_cycles_per_pixel", "Carrier (cycles/px)", 3},
                                 {"phase_degrees", "Phase (°)", 0}});
  Table table(columns);
  for (Index i = 0; i < std::ssize(fits); ++i) {
    std::vector<Cell> row = {i};
    if (measured) {
      row.insert(row.end(),
                 {sparseness.loss[i], sparseness.excess_kurtosis[i], sparseness.skewness[i]});
    }
    if (const Gabor& fit = fits[i]; fit.amplitude > 0) {
      row.insert(row.end(), {fit.r_squared, fit.orientation, fit.peak_frequency(), fit.bandwidth(),
                             fit.along, fit.across, fit.x, fit.y, fit.frequency, fit.phase});
    }
    row.resize(columns.size());  // a flat field has no fit to show
    table.add_row(std::move(row));
  }
  return table;
}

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
