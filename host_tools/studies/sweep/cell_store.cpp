#include "host_tools/studies/sweep/cell_store.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <string_view>

#include "host_tools/io/files/output_file.hpp"
#include "host_tools/support/jobs.hpp"

namespace qcortex::host {
namespace {

std::string digest(std::string_view bytes) {
  return fmt::format("{:016x}", std::hash<std::string_view>()(bytes));
}

std::string digest(const RowsView& rows) {
  return digest(bytes_of(std::span(rows.data(), rows.size())));
}

}  // namespace

CellStore::CellStore(std::string folder, const Experiment& experiment)
    : folder_(std::move(folder)),
      experiment_(experiment),
      data_(digest(experiment.training) + digest(experiment.held_out)) {
  make_output_folder(folder_);
}

std::vector<CellResult> CellStore::results(const std::vector<Design>& cells,
                                           const std::string& label) {
  std::map<std::string, CellResult> known;
  Jobs jobs;
  for (const Design& cell : cells) {
    const auto [entry, is_new] = known.try_emplace(identity(cell));
    if (!is_new) continue;
    if (const auto stored = find(entry->first)) {
      entry->second = *stored;
    } else {
      jobs.emplace_back([&, place = entry] { place->second = run(cell, place->first); });
    }
  }
  run_jobs(label, jobs, experiment_.machine.threads);
  cells_run_ += jobs.size();
  std::vector<CellResult> found(cells.size());
  std::ranges::transform(cells, found.begin(), [&](auto& cell) { return known[identity(cell)]; });
  return found;
}

std::string CellStore::identity(const Design& cell) const {
  return nlohmann::ordered_json{{"release", QCORTEX_VERSION},
                                {"data", data_},
                                {"patches", experiment_.patches},
                                {"in_order", experiment_.in_order},
                                {"design", describe(cell)}}
      .dump();
}

std::string CellStore::path(const std::string& identity) const {
  return fmt::format("{}/{}.json", folder_, digest(identity));
}

std::optional<CellResult> CellStore::find(const std::string& identity) const {
  // A file that is missing or damaged is not an error: the cell is run again.
  auto stored = nlohmann::ordered_json::parse(std::ifstream(path(identity)), nullptr, false);
  if (!stored.is_object() || stored["cell"].dump() != identity || !stored["loss"].is_number() ||
      !stored["correlation"].is_number()) {
    return {};
  }
  return CellResult{stored["loss"], stored["correlation"]};
}

CellResult CellStore::run(const Design& cell, const std::string& identity) const {
  const Run done = learn(cell, experiment_);
  const nlohmann::ordered_json stored{{"cell", nlohmann::ordered_json::parse(identity)},
                                      {"loss", done.loss},
                                      {"correlation", done.correlation}};
  write_file(path(identity), stored.dump() + "\n");
  return {done.loss, done.correlation};
}

}  // namespace qcortex::host
