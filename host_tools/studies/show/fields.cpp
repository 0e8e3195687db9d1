#include "host_tools/studies/show/fields.hpp"

#include <fmt/core.h>

#include "host_tools/numerics/pca/whitening.hpp"
#include "host_tools/studies/report/neuron_table.hpp"

namespace qcortex::host {
namespace {

using Eigen::Index;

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

/// A dot for each field that fits a Gabor.
template <class X, class Y>
Figure scatter(const std::vector<Gabor>& fits, Plot plot, X x, Y y) {
  Series dots{.mark = Mark::points};
  for (const Gabor& fit : fits) {
    if (fit.r_squared < good_gabor_fit) continue;
    dots.x.push_back(std::invoke(x, fit));
    dots.y.push_back(std::invoke(y, fit));
  }
  plot.series = {dots};
  return {draw(plot)};
}

}  // namespace

ImageFields::ImageFields(const Model& model, Sparseness measured, int threads)
    : side(model.whitening->side),
      basis(model.basis()),
      filters(model.filters()),
      fits(fit_gabors(strongest_bands(basis, Index{side} * side), side, threads)),
      sparseness(std::move(measured)) {}

Table ImageFields::table() const { return neuron_table(sparseness, fits); }

void ImageFields::add_to(Page& page) const {
  page.heading("Fields");
  const std::string order = fmt::format(
      "Neurons count from 0 along the rows, {} to a row, and each is scaled on its own.",
      square_columns(basis.rows()));
  page.figures(
      {{field_sheet(basis, side), "Basis functions: what each neuron stands for. " + order},
       {field_sheet(filters, side), "Filters: what each multiplies a patch by."}});
  page.heading("Gabor fits");
  page.figures(
      {scatter(fits,
               {"Tuning",
                {"Orientation (°)", Scale::linear, 0, 180},
                {"Frequency (cycles per pixel)", Scale::linear, 0}},
               &Gabor::orientation, &Gabor::peak_frequency),
       scatter(
           fits,
           {"Centres", {"Column", Scale::linear, 0, side - 1}, {"Row", Scale::linear, 0, side - 1}},
           &Gabor::x, &Gabor::y),
       scatter(fits,
               {"Shapes",
                {"SD across the stripes (pixels)", Scale::linear, 0},
                {"SD along them (pixels)", Scale::linear, 0}},
               &Gabor::across, &Gabor::along)});
  page.table(table());
}

}  // namespace qcortex::host
