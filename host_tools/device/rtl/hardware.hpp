#pragma once

#include <initializer_list>
#include <optional>
#include <string>

#include "host_tools/device/golden/golden.hpp"

namespace qcortex::host {

/// One build of the Verilog.
struct Hardware {
  Settings settings;
  int physical_neurons;
};

/// Refuses a design that the Verilog lacks, naming the setting.
Hardware hardware_for(const Design& design, std::optional<int> physical_neurons);

/// Writes the design, with its settings, its tables and its Makefile.
void write_design(const Hardware& hardware, const std::string& folder);

/// Also writes the bench's vectors, for the next `windows` of `feed`.
GoldenSet write_design_and_vectors(const Hardware& hardware, const Model& start, Feed& feed,
                                   int windows, const std::string& folder);

/// Refuses to go on without these programs, naming the Debian package of one that is missing.
void require_tools(std::initializer_list<const char*> programs);

/// Has the Makefile in `folder` make `target`.
void make(const std::string& folder, const std::string& target);

}  // namespace qcortex::host
