#pragma once

#include <string>

#include "host_tools/numerics/pca/whitening.hpp"
#include "host_tools/studies/report/report_folder.hpp"

namespace qcortex::host {

/// Basis functions if `whitening` is one of images, else the weights themselves.
Png field_picture(const Matrix& weights, const Whitening* whitening);

struct NamedWeights {
  std::string name;
  Matrix weights;
};

/// Shows both sets of fields, those of `second` in the order and with the signs of their partners
/// in `first`, and keeps the pairs as the table "neurons". `first` has no more neurons.
void report_fields(const NamedWeights& first, const NamedWeights& second,
                   const Whitening* whitening, ReportFolder& report);

}  // namespace qcortex::host
