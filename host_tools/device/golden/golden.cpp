#include "host_tools/device/golden/golden.hpp"

#include <fmt/core.h>

#include <array>
#include <nlohmann/json.hpp>
#include <utility>

#include "host_tools/device/golden/watched_learner.hpp"
#include "host_tools/io/files/output_file.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

/// The files are built in memory, at three to nine bytes a value.
constexpr std::uint64_t most_values = 100'000'000;

/// A file for $readmemh.
class HexFile {
 public:
  HexFile(const char* name, int bits) : name_(name), bits_(bits) {}

  void add(std::int32_t value) {
    const std::uint32_t field = static_cast<std::uint32_t>(value) << (32 - bits_) >> (32 - bits_);
    fmt::format_to(std::back_inserter(lines_), "{:0{}x}\n", field, (bits_ + 3) / 4);
    ++count_;
  }

  template <class Values>
  void add_all(const Values& values) {
    for (const auto value : std::span(values.data(), values.size())) add(value);
  }

  void write(const std::string& folder) const {
    OutputFile file(fmt::format("{}/{}.hex", folder, name_));
    file.write(fmt::format("// {}: {} values of {} bits\n", name_, count_, bits_));
    file.write(lines_);
    file.commit();
  }

 private:
  const char* name_;
  int bits_;
  std::uint64_t count_ = 0;
  std::string lines_;
};

HexFile starting_weights(const Learner& learner) {
  HexFile file("start", WeightFormat::bits);
  for (int n = 0; n < learner.settings().neurons; ++n) {
    for (int i = 0; i < learner.settings().inputs; ++i) file.add(learner.synapse(n, i).weight);
  }
  return file;
}

HexFile drive_table(const Settings& settings) {
  const Formats& f = settings.formats;
  HexFile file("table", f.drive.bits);
  if (definition(settings.objective).slope == nullptr) return file;
  const std::int32_t top = largest(f.response);
  const auto add = [&](std::int32_t first, std::int32_t last) {
    for (std::int32_t response = first; response <= last; ++response) {
      file.add(drive_for(settings.objective, response, f.response, f.drive));
    }
  };
  add(0, top);
  file.add(0);
  add(-top, -1);
  return file;
}

/// In the order of `Stage`.
std::array<HexFile, stage_count> stage_files(const Formats& f) {
  return {{{"responses", f.response.bits},
           {"drives", f.drive.bits},
           {"traces", f.trace.bits},
           {"tangents", 32},
           {"gradients", 32},
           {"steps", f.step.bits},
           {"moved", WeightFormat::bits},
           {"weights", WeightFormat::bits},
           {"carries", f.trace.bits}}};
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

std::uint64_t write_golden_vectors(const Settings& settings, Feed& feed, int windows, int kernel,
                                   const std::string& folder) {
  const std::uint64_t per_window =
      std::uint64_t{settings.window} * 2 * (settings.inputs + settings.neurons) +
      std::uint64_t{7} * settings.inputs * settings.neurons;
  if (per_window * windows > most_values) {
    fail("these vectors would hold {} values, and the limit is {}: lower `windows` or `window`",
         per_window * windows, most_values);
  }
  WatchedLearner watched(settings, feed, kernel);
  const HexFile start = starting_weights(*watched.learner());
  HexFile samples("samples", SampleFormat::bits);
  HexFile inputs("inputs", settings.formats.input.bits);
  auto stages = stage_files(settings.formats);
  for (int window = 0; window < windows; ++window) {
    if (!watched.learn_window()) {
      fail("the stream ended after {} of {} windows of {} patches", window, windows,
           settings.window);
    }
    samples.add_all(watched.samples());
    inputs.add_all(watched.inputs());
    for (std::size_t index = 0; index < stage_count; ++index) {
      const auto stage = static_cast<Stage>(index);
      if (watched.stages().reached(stage)) stages[index].add_all(watched.stages().raw(stage));
    }
  }

  const std::uint64_t updates = watched.learner()->counters().updates;
  nlohmann::ordered_json all = parameters(settings);
  all["WINDOWS"] = windows;
  all["UPDATES"] = updates;
  make_output_folder(folder);
  start.write(folder);
  drive_table(settings).write(folder);
  samples.write(folder);
  inputs.write(folder);
  for (const HexFile& file : stages) file.write(folder);
  write_file(folder + "/settings.vh", as_verilog(all));
  write_file(folder + "/settings.json", all.dump(2) + "\n");
  return updates;
}

}  // namespace qcortex::host
