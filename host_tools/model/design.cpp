#include "host_tools/model/design.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "host_tools/support/error.hpp"
#include "qcortex/schedule.hpp"

namespace qcortex::host {

double real(Constant constant) { return std::ldexp(constant, -constant_fraction); }

Constant constant(double value) {
  return static_cast<Constant>(std::llround(std::ldexp(value, constant_fraction)));
}

void require_sound(const Settings& settings) {
  if (const char* fault = find_fault(settings)) fail("these settings cannot run: {}", fault);
}

Settings with_q16_formats(Settings settings) {
  settings.formats = preset_formats(Precision::q16, settings.objective);
  return settings;
}

Formats with_fine_drives(Formats formats, Objective objective) {
  if (!definition(objective).bounded) return formats;
  formats.drive = definition(objective).drive_q16;
  formats.trace.fraction =
      static_cast<std::int8_t>(formats.input.fraction + formats.drive.fraction);
  return formats;
}

std::string precision_name(const Design& design) {
  const auto is = [&](Precision precision) {
    const Settings& s = design.settings;
    const Formats preset = preset_formats(precision, s.objective);
    const Settings usual =
        default_settings(s.inputs, s.neurons, precision, s.objective, s.decorrelation);
    return s.formats == usual.formats || s.formats == with_fine_drives(preset, s.objective);
  };
  if (design.floating) return "float";
  if (is(Precision::q16)) return "q16";
  return is(Precision::q8) ? "q8" : "custom";
}

nlohmann::ordered_json describe(const Design& design) {
  const Settings& s = design.settings;
  nlohmann::ordered_json all{
      {"precision", precision_name(design)},
      {"inputs", s.inputs},
      {"neurons", s.neurons},
      {"seed", s.seed},
      {"objective", definition(s.objective).name},
      {"decorrelation", decorrelation_names.at(static_cast<std::size_t>(s.decorrelation))},
      {"reversal", reversal_names.at(static_cast<std::size_t>(s.reversal))},
      {"polarity", s.adapt_polarity ? "adapt" : "sparse"},
      {"window", s.window},
      {"anneal", s.anneal},
      {"fine", s.fine},
      {"rows", s.rows}};
  for (const RuleConstant& each : rule_constants) all[each.name] = real(s.*each.value);
  if (design.floating) return all;
  for (const Quantity& quantity : quantities) {
    const Format format = s.formats.*quantity.format;
    all["formats"][std::string(quantity.name)] = {
        {"bits", format.bits},
        {"fraction", format.fraction},
        {"rounding", rounding_names.at(static_cast<std::size_t>(format.rounding))}};
  }
  all["formats"]["byte_weights"] = s.formats.byte_weights;
  return all;
}

std::uint32_t distinct_patches_needed(const Settings& settings) {
  const std::uint32_t per_input = definition(settings.objective).bounded ? 800 : 3000;
  return per_input * std::max(settings.inputs, settings.neurons);
}

std::uint64_t patches_to_finish(const Settings& settings) {
  return settings.window * std::max<std::uint64_t>(Schedule{}.windows_left(settings), 1);
}

}  // namespace qcortex::host
