#include "host_tools/cli/options/remembered.hpp"

#include <filesystem>
#include <nlohmann/json.hpp>
#include <vector>
#include "host_tools/cli/options/input.hpp"
#include "host_tools/support/error.hpp"
#include "qcortex/crc.hpp"

namespace qcortex::host {
namespace {

using Names = std::vector<std::string>;

Names reading_options() {
  Names names;
  for (const Option& option : feed_options()) names.push_back(option.name);
  for (const char* held : {"whitening", "whitened-by", "seed", "in-order"}) std::erase(names, held);
  return names;
}

Names sensor_options() { return {"sensor-rate", "overflow", "device-speed", "fifo"}; }

/// The names themselves may be private, and the folder may move.
std::string fingerprint(const Names& inputs) {
  std::string names;
  for (const std::filesystem::path path : inputs) {
    names += (path.has_filename() ? path : path.parent_path()).filename().string() + '/';
  }
  return fmt::format("{:08x}", crc32(names.data(), names.size()));
}

}  // namespace

std::string options_to_remember(const Arguments& arguments) {
  nlohmann::json all;
  const auto keep = [&](const char* group, const Names& names) {
    for (const std::string& name : names) {
      if (arguments.has(name)) all[group][name] = arguments.text(name);
    }
  };
  keep("reading", reading_options());
  if (!all.empty()) all["inputs"] = fingerprint(arguments.inputs());
  keep("run", {"raw-scale", "record-every"});
  if (arguments.has("sensor-rate")) keep("sensor", sensor_options());
  return all.empty() ? "" : all.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

Arguments with_remembered(Arguments arguments, const std::string& remembered) try {
  if (remembered.empty()) return arguments;
  const auto all = nlohmann::json::parse(remembered);
  const auto restore = [&](const char* group, const Names& names) {
    for (const std::string& name : names) {
      if (all.contains(group) && all.at(group).contains(name)) {
        arguments.assume(name, {all.at(group).at(name).get<std::string>()});
      }
    }
  };
  if (all.value("inputs", "") == fingerprint(arguments.inputs()))
    restore("reading", reading_options());
  restore("run", {"raw-scale"});
  if (arguments.has("record")) restore("run", {"record-every"});
  restore("sensor", sensor_options());
  return arguments;
} catch (const nlohmann::json::exception&) {
  fail("the resumed model's 'options' are damaged");
}

}  // namespace qcortex::host
