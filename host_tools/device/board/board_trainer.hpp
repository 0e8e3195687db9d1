#pragma once

#include <memory>

#include "host_tools/device/board/board_settings.hpp"
#include "host_tools/model/trainer.hpp"

namespace qcortex::host {

/// A trainer that goes on from `start` in the device at the end of `connection`.
std::unique_ptr<Trainer> make_board_trainer(std::unique_ptr<Connection> connection,
                                            const BoardSettings& settings, const Model& start);

}  // namespace qcortex::host
