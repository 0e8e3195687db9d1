#include "host_tools/device/golden/golden.hpp"

#include <nlohmann/json.hpp>

#include "host_tools/device/golden/hex_file.hpp"

namespace qcortex::host {
namespace {

/// Its addresses are the responses, in two's complement.
template <class Drive>
void fill_table(HexFile& file, Format response_format, Drive drive) {
  const std::int32_t top = largest(response_format);
  for (std::int32_t response = 0; response <= top; ++response) file.add(drive(response));
  file.add(0);
  for (std::int32_t response = -top; response < 0; ++response) file.add(drive(response));
}

void write_tables(const Settings& settings, const std::string& folder) {
  const Formats& f = settings.formats;
  const ObjectiveDefinition& objective = definition(settings.objective);
  HexFile table("table", f.drive.bits);
  HexFile cubes("cubes", f.drive.bits);
  if (objective.slope != nullptr) {
    fill_table(table, f.response, [&](std::int32_t response) {
      return drive_for(settings.objective, response, f.response, f.drive);
    });
  }
  if (settings.adapt_polarity && objective.bounded) {
    fill_table(cubes, f.response, [&](std::int32_t response) {
      const std::int32_t slope = cube_slope(response, f.response.fraction);
      return saturate(round_shift(slope, cube_fraction - f.drive.fraction), largest(f.drive));
    });
  }
  table.write(folder);
  cubes.write(folder);
}

nlohmann::ordered_json parameters(const Settings& s) {
  const ObjectiveDefinition& objective = definition(s.objective);
  nlohmann::ordered_json all = {{"INPUTS", s.inputs},
                                {"NEURONS", s.neurons},
                                {"SEED", s.seed},
                                {"OBJECTIVE", s.objective},
                                {"DECORRELATION", s.decorrelation},
                                {"REVERSAL", s.reversal},
                                {"ADAPT_POLARITY", int{s.adapt_polarity}},
                                {"WINDOW", s.window},
                                {"ANNEAL", s.anneal},
                                {"FINE", s.fine},
                                {"ROWS", s.rows},
                                {"GROWTH", s.growth},
                                {"SHRINK", s.shrink},
                                {"FIRST_STEP", s.first_step},
                                {"FIRST_FLOOR", s.first_floor},
                                {"LAST_FLOOR", s.last_floor},
                                {"CEILING", s.ceiling},
                                {"CARRY", s.carry},
                                {"CONTRAST_LIMIT", s.contrast_limit},
                                {"LAMBDA", s.lambda},
                                {"GAIN", objective.gain},
                                {"DEGREE", objective.degree},
                                {"BOUNDED", int{objective.bounded}},
                                {"BYTE_WEIGHTS", int{s.formats.byte_weights}}};
  const Formats& f = s.formats;
  for (const auto& [name, format] : {std::pair<std::string, Format>{"INPUT", f.input},
                                     {"RESPONSE", f.response},
                                     {"DRIVE", f.drive},
                                     {"TRACE", f.trace},
                                     {"WEIGHT", f.weight},
                                     {"STEP", f.step}}) {
    all[name + "_BITS"] = format.bits;
    all[name + "_FRACTION"] = format.fraction;
    all[name + "_ROUNDING"] = format.rounding;
  }
  return all;
}

std::string as_verilog(const nlohmann::ordered_json& parameters) {
  std::string text;
  for (const auto& [name, value] : parameters.items()) {
    // A number with no size holds only 32 signed bits.
    text +=
        fmt::format("localparam {} = {}{};\n", name, value > INT32_MAX ? "32'd" : "", value.dump());
  }
  return text;
}

}  // namespace

void write_parameters(const Settings& settings, const Parameters& more, const std::string& folder) {
  nlohmann::ordered_json all = parameters(settings);
  for (const auto& [name, value] : more) all[name] = value;
  make_output_folder(folder);
  write_file(folder + "/settings.vh", as_verilog(all));
  write_file(folder + "/settings.json", all.dump(2) + "\n");
  write_tables(settings, folder);
}

}  // namespace qcortex::host
