#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "host_tools/model/model.hpp"

namespace qcortex::host {

/// The arrays of a qcortex_matrix.
struct IntegerMatrix {
  /// For out = matrix (in - before) + after. Refuses gains that the integers cannot hold.
  IntegerMatrix(const Matrix& matrix, const Vector& before, const Vector& after);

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
