#include "host_tools/device/export/device_model.hpp"

#include <algorithm>

#include "host_tools/model/trainer.hpp"

namespace qcortex::host {

Model device_model(Model model) {
  if (!model.design.floating) return model;
  Settings settings = with_q16_formats(model.design.settings);
  const std::uint32_t age = model.schedule.age;
  settings.first_step = settings.first_floor = step_floor(settings, age);
  settings.last_floor = std::min(settings.last_floor, settings.first_floor);
  settings.anneal -= std::min(age, settings.anneal);
  Model rounded = starting_model({settings}, &model.weights);
  rounded.whitening = model.whitening;
  return rounded;
}

}  // namespace qcortex::host
