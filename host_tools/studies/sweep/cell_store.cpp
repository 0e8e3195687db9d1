#include "host_tools/studies/sweep/cell_store.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <optional>
#include <string_view>

#include "host_tools/io/files/mapped_file.hpp"
#include "host_tools/io/files/npz.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

std::string digest(std::string_view bytes) {
  return fmt::format("{:016x}", std::hash<std::string_view>()(bytes));
}

std::optional<Matrix> stored_weights(const std::string& path, const std::string& identity) {
  try {
    const Npz cell = Npz::load(path);
    if (cell.text("cell") == identity) return cell.matrix("weights");
    return {};
  } catch (const Error&) {
    return {};  // a cell that is missing or damaged is run again
  }
}

}  // namespace

CellStore::CellStore(std::string folder, const std::string& program)
    : folder_(std::move(folder)), program_digest_(digest(MappedFile(program).bytes())) {
  make_output_folder(folder_);
}

Run CellStore::run(const Design& design, const Experiment& experiment) {
  const RowsView& rows = experiment.training;
  // The starting state holds every setting, whether or not `describe` names it.
  const std::string identity = nlohmann::ordered_json{
      {"program", program_digest_},
      {"data", digest(bytes_of(std::span(rows.data(), rows.size())))},
      {"patches", experiment.patches},
      {"in_order", experiment.in_order},
      {"start", digest(starting_model(design).state)},
      {"design", describe(design)}}.dump();
  const std::string path = fmt::format("{}/{}.npz", folder_, digest(identity));
  Model model;
  model.design = design;
  if (auto weights = stored_weights(path, identity)) {
    model.weights = std::move(*weights);
  } else {
    model.weights = learn(design, experiment).model.weights;
    Npz cell;
    cell.put_text("cell", identity);
    cell.put_matrix("weights", model.weights);
    cell.save(path);
    ++cells_run_;
  }
  return measure_run(std::move(model), experiment);
}

}  // namespace qcortex::host
