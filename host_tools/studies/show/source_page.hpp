#pragma once

#include <string>

#include "host_tools/studies/report/page.hpp"
#include "host_tools/studies/show/sources.hpp"

namespace qcortex::host {

/// The shell command that cleans the recording: the choice of sources goes between these two.
struct CleaningCommand {
  std::string start;
  std::string end;
};

/// Surveyed sources can be browsed and ticked. Others show only their patterns.
void add_sources(Page& page, const Sources& sources, const CleaningCommand& command);

}  // namespace qcortex::host
