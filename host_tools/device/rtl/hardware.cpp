#include "host_tools/device/rtl/hardware.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "host_tools/device/golden/golden.hpp"
#include "host_tools/io/files/embedded.hpp"
#include "host_tools/support/child_process.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

/// The most that an iCE40 UP5K holds.
constexpr int usual_physical_neurons = 2;

void refuse_foreign_makefile(const std::string& folder) {
  const std::string path = folder + "/Makefile";
  std::string first_line;
  std::getline(std::ifstream(path), first_line);
  if (std::filesystem::exists(path) && !first_line.starts_with("# Written by `qcortex rtl`")) {
    fail("{} was not written by qcortex, and would be replaced; choose another folder", path);
  }
}

}  // namespace

Hardware hardware_for(const Design& design, std::optional<int> physical_neurons) {
  const Settings& settings = design.settings;
  if (design.floating) fail("the hardware has integers only; choose `precision` q16 or q8");
  if (settings.objective == Objective::squares) {
    fail("the hardware lacks `objective` squares; it has the other five");
  }
  if (settings.decorrelation != Decorrelation::constraint) {
    fail(
        "the hardware lacks `decorrelation` penalty, which `batch` and more `neurons` than "
        "inputs also need");
  }
  for (const Quantity& quantity : quantities) {
    if ((settings.formats.*quantity.format).rounding == Rounding::stochastic) {
      fail("the hardware lacks `rounding` {}=stochastic; choose nearest or truncate",
           quantity.name);
    }
  }
  const int physical =
      physical_neurons.value_or(std::min<int>(usual_physical_neurons, settings.neurons));
  if (physical < 1 || physical > settings.neurons) {
    fail("`physical_neurons` must be from 1 to the layer's {}", settings.neurons);
  }
  return {settings, physical};
}

GoldenSet write_design(const Hardware& hardware, const std::string& folder,
                       const VectorPlan* bench) {
  refuse_foreign_makefile(folder);
  const Parameters own{{"PHYSICAL_NEURONS", hardware.physical_neurons}};
  GoldenSet set{};
  if (bench != nullptr) {
    set = write_golden_vectors(*bench, 0, folder, own);
  } else {
    write_parameters(hardware.settings, own, folder);
  }
  for (const auto& [name, text] : embedded_verilog()) write_file(folder + "/" + name, text);
  return set;
}

void require_tools(std::initializer_list<const char*> programs) {
  for (const char* program : programs) {
    try {
      ChildProcess({program, "--version"}).finish();
    } catch (const std::system_error&) {
      fail("{0} is not on the PATH; install Debian's {0}, as ./run hardware does", program);
    }
  }
}

void make(const std::string& folder, const std::string& target) {
  ChildProcess process({"make", "--silent", "--directory=" + folder, target});
  if (!process.finish()) fail("could not make {} in {}:\n{}", target, folder, process.complaint());
}

}  // namespace qcortex::host
