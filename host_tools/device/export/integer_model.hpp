#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "host_tools/model/model.hpp"
#include "host_tools/numerics/pca/whitening.hpp"

namespace qcortex::host {

/// `model` if the core can run it. A float model becomes a q16 one with its weights rounded, which
/// takes up the falling floor of the steps where the float run left it.
Model device_model(Model model);

/// A whitening as the core applies it, for a sensor that gives `scale` counts per unit of the data
/// from which it was estimated.
struct IntegerWhitening {
  /// Refuses a whitening that the core's integers cannot hold, naming the cause.
  IntegerWhitening(const Whitening& whitening, double counts_per_unit);

  std::size_t bytes() const {
    return 2 * (matrix.size() + fine.size()) + 8 * offsets.size() + shifts.size();
  }

  double scale;
  std::vector<std::int16_t> matrix;
  std::vector<std::int16_t> fine;  ///< empty where 16 bits are enough
  std::vector<std::int64_t> offsets;
  std::vector<std::uint8_t> shifts;
  /// An estimate of the worst component's r.m.s. error from rounding the matrix.
  double error = 0;
};

/// What rounding the raw values to whole counts adds to the worst component, r.m.s.
double count_noise(const Whitening& whitening, double scale);

/// 255 for photographs, and 1 for data in counts. Refuses anything else, asking for --scale.
double default_scale(const Whitening& whitening);

/// The arrays of a qcortex_matrix.
struct IntegerMatrix {
  std::size_t bytes() const { return 4 * entries.size() + 8 * offsets.size() + shifts.size(); }

  std::vector<std::int32_t> entries;
  std::vector<std::int64_t> offsets;
  std::vector<std::uint8_t> shifts;
};

/// A model with its whitening folded in, for firmware that does not learn.
struct FrozenModel {
  static constexpr int code_fraction = 16;

  double scale;            ///< counts per unit of the data
  IntegerMatrix filters;   ///< from raw counts to codes
  IntegerMatrix patterns;  ///< and back
};

FrozenModel freeze(const Model& model, double counts_per_unit);

}  // namespace qcortex::host
