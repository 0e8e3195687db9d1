#pragma once

#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host_tools/device/golden/golden.hpp"
#include "host_tools/model/trainer.hpp"

namespace qcortex::host {

/// One build of the Verilog.
struct Hardware {
  Settings settings;
  int physical_neurons;
};

/// Refuses a design that the Verilog lacks, naming the setting.
Hardware hardware_for(const Design& design, std::optional<int> physical_neurons);

/// Writes the design, with its settings, its tables and its Makefile, and the vectors of any
/// `bench`.
GoldenSet write_design(const Hardware& hardware, const std::string& folder,
                       const VectorPlan* bench = nullptr);

/// Refuses to go on without these programs, naming the Debian package of one that is missing.
void require_tools(std::initializer_list<const char*> programs);

/// Has the Makefile in `folder` make `target`.
void make(const std::string& folder, const std::string& target);

/// Builds the Verilog with Verilator, and goes on from `start` in it. Its report has
/// `cycles_per_patch`.
std::unique_ptr<Trainer> make_rtl_trainer(const Hardware& hardware, const Model& start);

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
