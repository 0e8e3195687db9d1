#pragma once

#include <optional>

#include "host_tools/io/feeds/dataset.hpp"
#include "host_tools/studies/comparison/experiment.hpp"
#include "host_tools/studies/report/report_folder.hpp"

namespace qcortex::host {

/// The training patches of a study, unless its design needs more.
inline constexpr Eigen::Index usual_patches = 80'000;

/// A fixed-point design and the data to try it on.
struct Study {
  Experiment experiment() const;

  Dataset data;
  Design design;
  std::optional<std::uint64_t> patches;  ///< for each run; none to go on until it has converged
  bool in_order;
  Machine machine;
  bool built_in = false;  ///< whether the data are the built-in photographs
};

/// False for patches of images.
bool is_recording(const Dataset& data);

/// Adds the size of the data, and the files that were read.
void report_data(const Dataset& data, ReportFolder& report);

/// Adds the data and the settings.
void report_study(const Study& study, ReportFolder& report);

}  // namespace qcortex::host
