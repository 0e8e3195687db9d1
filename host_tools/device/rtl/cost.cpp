
#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>
#include <numeric>

#include "host_tools/device/golden/golden.hpp"
#include "host_tools/device/rtl/hardware.hpp"
#include "host_tools/support/feedback.hpp"

namespace qcortex::host {
namespace {

/// Of the largest package, which nextpnr's count of the die's pads leaves out of account.
constexpr int pins = 39;

/// Early in learning, when every window ends in an update, and long enough for kinds to be chosen.
int cycles_per_sample(const Hardware& hardware) {
  constexpr int windows = 10;
  const Rows rows = sparse_noise(hardware.settings, windows);
  std::vector<std::uint32_t> order(rows.rows());
  std::iota(order.begin(), order.end(), 0);
  const auto trainer = make_rtl_trainer(hardware, starting_model({hardware.settings}));
  trainer->load(view(rows));
  trainer->present(order);
  trainer->model();  // waits for the last update

  const Callbacks silent;
  const CallbackScope scope(silent);
  nlohmann::ordered_json figures;
  trainer->report(figures);
  return figures.at("cycles_per_patch");
}

}  // namespace

void require_cost_tools() { require_tools({"yosys", "nextpnr-ice40", "verilator", "make", "g++"}); }

Cost measure_cost(const Hardware& hardware, const std::string& folder) {
  Progress progress("costing", 3);
  Cost cost{.resources = {}, .cycles_per_sample = cycles_per_sample(hardware), .megahertz = {}};
  progress.show(1);

  make(folder, "packed.json");
  const auto parts =
      nlohmann::json::parse(std::ifstream(folder + "/packed.json")).at("utilization");
  for (const auto& [name, cell] : {std::pair{"logic_cells", "ICESTORM_LC"},
                                   {"block_rams", "ICESTORM_RAM"},
                                   {"single_port_rams", "ICESTORM_SPRAM"},
                                   {"multipliers", "ICESTORM_DSP"}}) {
    cost.resources.push_back({name, parts.at(cell).at("used"), parts.at(cell).at("available")});
  }
  cost.resources.push_back({"pins", parts.at("SB_IO").at("used"), pins});
  progress.show(2);

  const auto fits = [](const Resource& resource) { return resource.used <= resource.available; };
  if (std::ranges::all_of(cost.resources, fits)) {
    make(folder, "layer.asc");
    const auto clocks = nlohmann::json::parse(std::ifstream(folder + "/routed.json")).at("fmax");
    for (const auto& [name, clock] : clocks.items()) {
      if (name.starts_with("clock")) cost.megahertz = clock.at("achieved").get<double>();
    }
  }
  return cost;
}

}  // namespace qcortex::host
