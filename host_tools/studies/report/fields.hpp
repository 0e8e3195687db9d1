#pragma once

#include <functional>
#include <string>
#include <vector>

#include "host_tools/model/model.hpp"
#include "host_tools/numerics/analysis/gabor.hpp"
#include "host_tools/numerics/analysis/sparseness.hpp"
#include "host_tools/studies/report/report_folder.hpp"

namespace qcortex::host {

/// The receptive fields of a model of images.
struct ImageFields {
  /// A dot for each field that is a Gabor.
  Series dots(const std::function<double(const Gabor&)>& x,
              const std::function<double(const Gabor&)>& y) const;

  int side = 0;
  Matrix basis;
  Matrix fitted;  ///< the basis; in colour, each field's strongest band
  std::vector<Gabor> fits;
  Table table;
};

/// `sparseness` is for the table, and may be empty.
ImageFields fit_fields(const Model& model, const Sparseness& sparseness, int threads = 1);

/// A row for each neuron, numbered from 0. An empty `sparseness` has no columns.
Table neuron_table(const Sparseness& sparseness, const std::vector<Gabor>& fits);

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
