#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host_tools/studies/report/drawing.hpp"
#include "host_tools/studies/report/page.hpp"
#include "host_tools/studies/show/survey.hpp"

namespace qcortex::host {

/// The sources that a model of signals has found.
struct Sources {
  /// With a `survey`, they are measured and marked.
  Sources(const Model& model, std::optional<RecordingSurvey> survey);

  Eigen::Index count() const { return patterns.rows(); }
  /// The channels in which a source is strongest, such as "Fp1, Fp2, Fz".
  std::string strongest_channels(Eigen::Index source) const;
  Table table() const;
  /// Their patterns, with their numbers and shares.
  Drawing sheet(int columns = 0) const;

  std::optional<RecordingSurvey> survey;
  Matrix filters;
  Matrix patterns;  ///< sources x channels: what a unit of each adds to the recording
  Vector shares;    ///< of the variance
  std::vector<std::string> channels;
  std::optional<Scalp> scalp;
  std::vector<std::optional<SourceMark>> marks;
};

/// The shell command that cleans the recording: the choice of sources goes between these two.
struct CleaningCommand {
  std::string start;
  std::string end;
};

/// Surveyed sources can be browsed and ticked. Others show only their patterns.
void add_sources(Page& page, const Sources& sources, const CleaningCommand& command);

}  // namespace qcortex::host
