#include "host_tools/model/state_bytes.hpp"

#include "host_tools/support/error.hpp"

namespace qcortex::host {

void require_loaded(CheckpointStatus status) {
  if (status == CheckpointStatus::too_new) fail("the learner's state is from a newer qcortex");
  if (status != CheckpointStatus::ok) fail("the learner's state is damaged");
}

Settings read_settings(Archive& in) {
  Settings settings{};
  require_loaded(load_settings(in, settings));
  return settings;
}

}  // namespace qcortex::host
