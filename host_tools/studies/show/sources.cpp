#include "host_tools/studies/show/sources.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "host_tools/model/encoding/signal_encoder.hpp"
#include "host_tools/model/numbering.hpp"
#include "host_tools/numerics/pca/whitening.hpp"
#include "host_tools/studies/report/text.hpp"
#include "host_tools/studies/show/patterns.hpp"

namespace qcortex::host {
namespace {

using Eigen::Index;

/// What `encode` subtracts for a unit of each source.
Matrix removed_patterns(const Model& model) {
  Encoder encoder(model, {.left_out = {0}}, {});
  return SignalEncoder(encoder, model.whitening.get(), 1).patterns();
}

}  // namespace

Sources::Sources(const Model& model, std::optional<RecordingSurvey> surveyed)
    : survey(std::move(surveyed)),
      filters(source_filters(model)),
      patterns(removed_patterns(model)),
      marks(patterns.rows()) {
  if (survey) channels = survey->info.column_names;
  if (channels.empty() && model.whitening) channels = model.whitening->channels;
  scalp = locate_electrodes(channels, survey ? survey->info.positions : SignalInfo().positions);
  for (Index channel = std::ssize(channels); channel < patterns.cols(); ++channel) {
    channels.push_back(fmt::format("ch {}", channel + 1));
  }
  for (std::string& name : channels) name = readable(name);
  if (!survey) {
    shares = variance_shares(model);
    return;
  }
  shares = patterns.rowwise().squaredNorm().cwiseProduct(survey->measures.variance) /
           survey->channel_variance;
  for (Index source = 0; source < count(); ++source) {
    marks[source] = mark_source(source, survey->measures, patterns.row(source), channels, scalp);
  }
}

std::string Sources::strongest_channels(Index source) const {
  constexpr std::size_t most = 3;
  const Vector sizes = patterns.row(source).cwiseAbs();
  std::vector<Index> order(channels.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](Index channel) { return sizes[channel]; });
  std::vector<std::string_view> names;
  for (const Index channel : order) {
    if (names.size() == most || sizes[channel] < sizes[order[0]] / 2) break;
    names.emplace_back(channels[channel]);
  }
  return fmt::to_string(fmt::join(names, ", "));
}

Table Sources::table() const {
  std::vector<Column> columns{{"source", "Source"},
                              {"variance_percent", "Variance (%)", 1},
                              {"strongest_channels", "Strongest at"}};
  if (survey) {
    columns.insert(columns.end(), {{"excess_kurtosis", "Excess kurtosis", 1},
                                   {"skewness", "Skewness", 1},
                                   {"mark", "Likely"},
                                   {"reason", "Why"}});
  }
  Table table(columns);
  for (Index source = 0; source < count(); ++source) {
    std::vector<Cell> row{source, 100 * shares[source], strongest_channels(source)};
    if (survey) {
      const SourceMeasures& measures = survey->measures;
      row.insert(row.end(), {measures.excess_kurtosis[source], measures.skewness[source]});
    }
    if (const auto& mark = marks[source]) row.insert(row.end(), {mark->name, mark->reason});
    row.resize(columns.size());
    table.add_row(std::move(row));
  }
  return table;
}

Drawing Sources::sheet(int columns) const {
  std::vector<std::string> captions;
  for (Index source = 0; source < count(); ++source) {
    captions.push_back(fmt::format("{} ({:.1f}%)", source, 100 * shares[source]));
  }
  return tile_sheet(draw_patterns(patterns, channels, scalp), captions, columns);
}

}  // namespace qcortex::host
