#pragma once

#include <vector>

#include "host_tools/model/model.hpp"
#include "host_tools/numerics/analysis/gabor.hpp"
#include "host_tools/numerics/analysis/sparseness.hpp"
#include "host_tools/studies/report/page.hpp"

namespace qcortex::host {

/// The receptive fields of a model of images.
struct ImageFields {
  ImageFields(const Model& model, Sparseness sparseness, int threads);

  Table table() const;
  void add_to(Page& page) const;

  int side;
  Matrix basis;
  Matrix filters;
  std::vector<Gabor> fits;  ///< to the basis; in colour, to each field's strongest band
  Sparseness sparseness;    ///< empty if no images were given
};

}  // namespace qcortex::host
