#include "host_tools/io/readers/inputs.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <set>
#include <span>

#include "host_tools/io/readers/folder.hpp"
#include "host_tools/support/feedback.hpp"

namespace qcortex::host {
namespace {

void note_strays(const std::vector<std::string>& strays) {
  constexpr std::size_t most_named = 5;
  if (strays.empty()) return;
  const std::span named(strays.data(), std::min(strays.size(), most_named));
  note(fmt::format("skipped {} stray file{}: {}{}", strays.size(), strays.size() == 1 ? "" : "s",
                   fmt::join(named, ", "), strays.size() > most_named ? ", ..." : ""));
}

void note_left_out(const std::vector<SignalFile>& files) {
  std::set<std::vector<std::string>> noted;
  for (const SignalFile& file : files) {
    if (!file.left_out.empty() && noted.insert(file.left_out).second) {
      note(fmt::format("{}: left out {}", file.info.name, fmt::join(file.left_out, ", ")));
    }
  }
}

}  // namespace

Inputs open_inputs(const std::vector<std::string>& paths, const InputSettings& settings) {
  if (paths.empty()) fail("name at least one input file or folder");
  Inputs inputs;
  std::vector<SignalFile> signals;
  const auto add = [&](const std::string& path, InputFile file) {
    inputs.files.push_back(path);
    if (auto* signal = std::get_if<SignalFile>(&file)) {
      if (!signal->companion.empty()) inputs.files.push_back(signal->companion);
      signals.push_back(std::move(*signal));
    } else {
      inputs.images.push_back(std::get<0>(std::move(file)));
    }
  };
  for (const std::string& path : paths) {
    const std::string dataset = std::filesystem::path(path).replace_extension(".set");
    if (path.ends_with(".fdt") && std::ranges::count(paths, dataset) > 0) continue;
    std::error_code missing;
    if (!std::filesystem::is_directory(path, missing)) {
      add(path, open_file(path, settings));
      continue;
    }
    FolderContents folder = open_folder(path, settings);
    for (std::size_t i = 0; i < folder.files.size(); ++i) {
      add(folder.paths[i], std::move(folder.files[i]));
    }
    note_strays(folder.strays);
  }

  if (signals.empty()) {
    if (!settings.columns.empty() || settings.transpose) {
      fail("`columns` and `transpose` are for signals, but {} holds images", inputs.files.front());
    }
    if (settings.log) inputs.images = with_log_intensity(std::move(inputs.images));
    return inputs;
  }
  const std::string& name = signals.front().info.name;
  if (!inputs.images.empty()) {
    fail("{} holds images and {} holds signals; give one kind at a time",
         inputs.images.front()->name(), name);
  }
  if (settings.log) fail("`log` is for images, but {} holds signals", name);
  if (settings.colour) fail("`colour` is for images, but {} holds signals", name);
  note_left_out(signals);
  inputs.signals = join_signals(std::move(signals));
  return inputs;
}

}  // namespace qcortex::host
