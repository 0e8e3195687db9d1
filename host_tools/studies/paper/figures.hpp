#pragma once

#include <string>
#include <vector>

#include "host_tools/studies/paper/replication.hpp"
#include "host_tools/studies/report/plot.hpp"

namespace qcortex::host::paper {

struct PaperFigure {
  std::string name;  ///< of its file
  std::string heading;
  std::string caption;
  Svg picture;
};

/// The paper's five figures with their companions, in the order of the report.
std::vector<PaperFigure> draw_figures(const Replication& study);

}  // namespace qcortex::host::paper
