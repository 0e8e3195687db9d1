#pragma once

#include <cstdint>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string_view>

#include "host_tools/model/model.hpp"
#include "host_tools/support/matrix.hpp"

namespace qcortex::host {

/// A learner as the host sees it: the core, the float reference, or a board.
class Trainer {
 public:
  virtual ~Trainer() = default;

  /// Takes white rows in place of the last ones. They stay valid until the next call.
  virtual void load(RowsView rows) = 0;
  /// Learns from those rows in this order. How a stream is cut into calls changes nothing.
  virtual void present(std::span<const std::uint32_t> order) = 0;

  /// The present state, without a whitening.
  virtual Model model() = 0;
  /// For a checkpoint on the way: a device may leave out the patches that wait in its FIFO.
  virtual Model recent_model() { return model(); }
  /// Adds what only this kind of trainer knows to a command's summary.
  virtual void report(nlohmann::ordered_json& /*figures*/) {}
};

/// Where a learner runs on the host. It changes the speed, never the result.
struct Machine {
  int kernel = 0;
  int threads = 1;  ///< at most: small networks use fewer
};

/// The state before the first patch: seeded random weights, or `weights` if given.
Model starting_model(const Design& design, const Matrix* weights = nullptr);

/// The model that `state` holds. Refuses a damaged one.
Model model_from_state(std::string_view state, bool floating);

/// Goes on from `start`, in the core or in the reference as its design says.
std::unique_ptr<Trainer> make_trainer(const Model& start, const Machine& machine = {});
/// The same from seeded random weights.
std::unique_ptr<Trainer> make_trainer(const Design& design, const Machine& machine = {});

}  // namespace qcortex::host
