#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host_tools/device/rtl/hardware.hpp"

namespace qcortex::host {

/// One kind of the FPGA's parts.
struct Resource {
  const char* name;
  int used;
  int available;
};

/// On an iCE40 UP5K.
struct Cost {
  std::vector<Resource> resources;
  int cycles_per_sample;            ///< for a value of each input, updates included
  std::optional<double> megahertz;  ///< nothing if the design does not fit
};

/// Refuses at once if a program that `measure_cost` needs is missing.
void require_cost_tools();

/// Synthesises, places and routes the design that was written to `folder`, and simulates it.
Cost measure_cost(const Hardware& hardware, const std::string& folder);

}  // namespace qcortex::host
