#pragma once

#include <functional>
#include <span>

#include "host_tools/numerics/reference/state.hpp"
#include "qcortex/observer.hpp"

namespace qcortex::host::reference {

/// Sees the real values of each stage of the core's Observer. Responses and drives come block by
/// block, with a row for each patch. The rest have a row for each neuron. The rule goes on from
/// whatever the watcher leaves in `values`.
using Watcher = std::function<void(Stage stage, Matrix& values)>;

/// The streaming rule in double precision, written with matrices and apart from the core, so that
/// it can catch the core's mistakes. It shares the core's Schedule, and ignores the formats.
class Rule {
 public:
  Rule(const Settings& settings, State start, int threads = 1, Watcher watcher = {});

  /// Learns from one white patch.
  void present(std::span<const float> patch);

  State& state() { return state_; }

 private:
  void hear(const Matrix& patches, Eigen::Index position);
  /// Under `squares`, the neurons also add what they hear to their lateral traces.
  Matrix drives(Matrix responses);
  void end_window();
  void update();
  void judge(double longest_gradient);
  bool shaped() const;
  Vector trace_factors() const;
  void update_under_constraint();
  void update_under_penalty();
  void step(Matrix& gradient);
  void settle();
  void show(Stage stage, Matrix& values) const;

  Settings settings_;
  State state_;
  Matrix by_input_;  ///< the window's weights, transposed once for all its blocks
  int threads_;
  Watcher watcher_;
};

}  // namespace qcortex::host::reference
