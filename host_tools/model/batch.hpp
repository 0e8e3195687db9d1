#pragma once

// The paper's protocol: RPROP on one batch of patches, presented whole for every update.

#include <cstdint>

#include "qcortex/settings.hpp"

namespace qcortex::host {

inline constexpr std::uint32_t paper_batch = 40'000;
inline constexpr std::uint32_t paper_iterations = 50;

/// `squares` is given ten times the iterations of the other objectives.
constexpr std::uint32_t iterations_for(Objective objective,
                                       std::uint32_t usual = paper_iterations) {
  return objective == Objective::squares ? 10 * usual : usual;
}

/// `streaming` with the paper's constants, and with nothing that only a noisy stream needs.
Settings full_batch(Settings streaming, std::uint32_t patches = paper_batch);

}  // namespace qcortex::host
