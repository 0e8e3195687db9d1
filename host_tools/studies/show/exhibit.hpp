#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "host_tools/studies/report/fields.hpp"
#include "host_tools/studies/show/playback.hpp"
#include "host_tools/studies/show/sources.hpp"

namespace qcortex::host {

/// All that is shown of one file. A model has `fields` or `sources`.
struct Exhibit {
  /// False for a tracker's model, whose design only stands in.
  bool has_rule() const { return model && !model->live; }

  /// What the file holds, for a terminal and for programs.
  std::string words() const;
  nlohmann::ordered_json figures() const;

  /// The bytes of a PNG or an SVG file. It needs a model. With `columns` of 0 it is about square.
  std::string sheet(bool png, int columns) const;
  std::string html(const CleaningCommand& command) const;

  std::string name;
  std::optional<Model> model = {};
  std::shared_ptr<const Whitening> whitening = {};
  std::optional<ImageFields> fields = {};
  std::optional<Sources> sources = {};
  std::optional<LearningRecord> record = {};
};

/// Opens a model, a whitening or a record, and fills in only that.
Exhibit open_exhibit(const std::string& path);

}  // namespace qcortex::host
