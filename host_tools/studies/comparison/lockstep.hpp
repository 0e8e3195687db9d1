#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <string_view>
#include <vector>

#include "host_tools/device/golden/watched_learner.hpp"
#include "host_tools/studies/comparison/experiment.hpp"
#include "host_tools/studies/comparison/formats.hpp"
#include "host_tools/studies/comparison/verdict.hpp"

namespace qcortex::host {

/// How far fixed-point values lie from exact ones.
struct Discrepancy {
  void add(const Matrix& fixed, const Matrix& exact);
  /// The signal-to-noise ratio: infinite if there is no error, NaN if nothing was compared.
  double decibels() const { return 10 * std::log10(signal / noise); }

  double signal = 0;  ///< the sum of the squared exact values
  double noise = 0;
  double largest = 0;
};

/// The admitted inputs, then each `Stage`, the polarities, and what only `squares` has.
inline constexpr std::array<std::string_view, stage_count + 3> lockstep_stages{
    "inputs", "responses",     "drives",  "traces",  "tangents",   "gradients",
    "steps",  "moved weights", "weights", "carries", "polarities", "lateral weights"};

constexpr std::size_t lockstep_index(Stage stage) { return 1 + static_cast<std::size_t>(stage); }

inline constexpr std::size_t inputs_index = 0;
inline constexpr std::size_t polarities_index = lockstep_stages.size() - 2;
inline constexpr std::size_t laterals_index = lockstep_stages.size() - 1;

/// Where each of `quantities` is among the stages.
inline constexpr std::array<std::size_t, quantities.size()> signal_stages{
    inputs_index,
    lockstep_index(Stage::response),
    lockstep_index(Stage::drive),
    lockstep_index(Stage::trace),
    lockstep_index(Stage::settled),
    lockstep_index(Stage::step)};

struct StageAgreement {
  Discrepancy accumulated;  ///< float ran the whole window from the core's state
  Discrepancy own;          ///< float ran this stage alone, from the core's stage before
  int windows = 0;
  int unexplained = 0;  ///< windows in which its own error was more than its format accounts for
  int unbounded = 0;    ///< windows in which any error could be accounted for, so they show nothing

  /// A few windows can part ways at a threshold, such as the one for another round of settling.
  bool faulty() const { return 4 * unexplained > windows - unbounded; }
};

struct WindowAgreement {
  std::uint64_t window;
  double signs;  ///< the share of gradient signs that agree
  std::array<Discrepancy, lockstep_stages.size()> accumulated;
};

struct Lockstep {
  /// The mean share of gradient signs that agree.
  double signs() const;
  /// The share of RPROP's moves that left their weight as it was.
  double lost_share() const { return moves == 0 ? 0 : 1.0 * lost_moves / moves; }
  /// The stages whose error is too often more than their formats account for.
  std::vector<std::string_view> faulty_stages() const;
  /// `learned` come from the same stream on the engine that `learn` uses, which cannot be watched.
  Check check(const Matrix& learned) const;

  std::array<StageAgreement, lockstep_stages.size()> stages;
  std::vector<WindowAgreement> windows;
  Ranges ranges;
  std::int64_t moves = 0;
  std::int64_t lost_moves = 0;
  Matrix weights;  ///< after the last whole window
};

/// Learns in the core, and has the reference repeat up to `windows` windows, spread over the run.
Lockstep run_lockstep(const Settings& settings, const Experiment& experiment, int windows);

}  // namespace qcortex::host
