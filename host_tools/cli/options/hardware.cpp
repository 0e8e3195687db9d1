#include "host_tools/cli/options/hardware.hpp"

#include "host_tools/support/error.hpp"

namespace qcortex::host {

Option physical_neurons_option() {
  return {"physical-neurons", "N",
          "how many neurons the Verilog has, to serve the layer's in turn (default: 2)"};
}

Hardware read_hardware(const Arguments& arguments, const Design& design) {
  if (!arguments.has("physical-neurons")) return hardware_for(design, {});
  return hardware_for(design, arguments.integer("physical-neurons", 1, max_neurons));
}

std::unique_ptr<Trainer> make_rtl_board(const Arguments& arguments, const Model& start,
                                        const Options& others) {
  if (!arguments.has("board") || arguments.text("board") != "rtl") {
    if (arguments.has("physical-neurons")) fail("--physical-neurons needs --board rtl");
    return nullptr;
  }
  for (const Option& option : others) {
    if (option.name != "board" && option.name != "physical-neurons" && arguments.has(option.name)) {
      fail("--board rtl lacks --{}, which is for firmware", option.name);
    }
  }
  return make_rtl_trainer(read_hardware(arguments, start.design), start);
}

}  // namespace qcortex::host
