#pragma once

// Functions of a coefficient: the value of one neuron's response to one patch.

#include "host_tools/studies/paper/curve.hpp"
#include "host_tools/support/matrix.hpp"
#include "qcortex/objective.hpp"

namespace qcortex::host::paper {

/// The centres of equal bins, from -reach to reach.
struct Grid {
  double reach;
  int bins_each_side;

  double width() const { return reach / bins_each_side; }
  Eigen::ArrayXd centres() const {
    return Eigen::ArrayXd::LinSpaced(2 * bins_each_side + 1, -reach, reach);
  }
};

inline constexpr Grid all_coefficients{8, 32};
/// The range of the paper's figure 4. Coefficients beyond it count as large.
inline constexpr Grid small_coefficients{2.5, 25};

/// Whether the objective is a sum over coefficients, as all are but `squares`.
inline bool is_pointwise(Objective objective) { return definition(objective).slope != nullptr; }

/// A pointwise objective, from the reference.
Curve objective_curve(Objective objective, Grid grid);
/// The same from the core, as the running sum of its q16 drive table.
Curve objective_curve_from_table(Objective objective, Grid grid);

/// How the coefficients of all neurons are spread.
struct Distribution {
  Curve density;
  Curve change;     ///< d(a): the log of the density over that before learning
  Curve effective;  ///< what one more coefficient at a adds to both terms; empty for `squares`
};

/// A row for each patch.
Rows coefficients_of(const Matrix& weights, RowsView patches);

/// NaN in a bin with too few to tell.
Curve density_of(const Rows& coefficients, Grid grid);

/// Of the `coefficients` of the learned `weights`. `before` is the density before learning.
Distribution measure_distribution(Objective objective, const Matrix& weights,
                                  const Rows& coefficients, const Curve& before, Grid grid);

}  // namespace qcortex::host::paper
