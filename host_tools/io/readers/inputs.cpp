#include "host_tools/io/readers/inputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <span>

#include "host_tools/io/readers/input_file.hpp"
#include "host_tools/io/readers/text.hpp"
#include "host_tools/support/feedback.hpp"

namespace qcortex::host {
namespace {

namespace fs = std::filesystem;

/// Images are one kind, and signals one kind for each extension.
const std::string image_kind = "images";

struct Candidate {
  std::string path;
  std::string kind;
  std::optional<InputFile> file = {};
  std::string damage = {};  ///< why it could not be opened, unless it is simply not data
};

bool is_hidden(const std::string& name) {
  return name.starts_with('.') || name.starts_with("~$") || name.ends_with('~') ||
         is_one_of(name, {"__MACOSX", "@eaDir", "Thumbs.db", "desktop.ini"});
}

/// Links are followed, but each folder is entered once.
void list_files(const fs::path& folder, std::set<fs::path>& entered,
                std::vector<std::string>& files) {
  if (!entered.insert(fs::canonical(folder)).second) return;
  std::vector<fs::directory_entry> entries(fs::directory_iterator(folder), {});
  std::sort(entries.begin(), entries.end());
  for (const fs::directory_entry& entry : entries) {
    if (is_hidden(entry.path().filename())) continue;
    std::error_code broken_link;
    if (entry.is_directory(broken_link)) {
      list_files(entry, entered, files);
    } else {
      files.push_back(entry.path());
    }
  }
}

std::vector<std::string> list_files(const std::string& folder) try {
  std::set<fs::path> entered;
  std::vector<std::string> files;
  list_files(folder, entered, files);
  return files;
} catch (const fs::filesystem_error& error) {
  fail("cannot read {}: {}", error.path1().native(), error.code().message());
}

/// Prose and programs can hold lines of numbers, and must not pass for tables.
bool is_document(const std::string& path) {
  return is_one_of(lower_case(fs::path(path).stem().native()),
                   {"readme", "license", "licence", "credits", "source", "notes", "changelog"}) ||
         is_one_of(extension_of(path),
                   {".md", ".rst", ".html", ".xml", ".json", ".yaml", ".yml", ".svg", ".pdf", ".py",
                    ".m", ".r", ".sh", ".ipynb", ".h", ".c"});
}

Candidate try_to_open(const std::string& path, const InputSettings& settings) {
  Candidate candidate{path, has_image_extension(path) ? image_kind : extension_of(path)};
  if (candidate.kind != image_kind && is_document(path)) return candidate;
  try {
    candidate.file = open_file(path, settings);
    if (!std::holds_alternative<SignalFile>(*candidate.file)) candidate.kind = image_kind;
  } catch (const NotData&) {
    candidate.file.reset();
  } catch (const Error& error) {
    candidate.damage = error.what();
  }
  return candidate;
}

/// The first file of the kind in use: images or EEG if they lead by number or by size, since labels
/// and events may outnumber them and results outweigh them; otherwise the most numerous signals.
const Candidate* leading_file(const std::vector<Candidate>& candidates) {
  struct Tally {
    const Candidate* first;
    std::size_t files = 0;
    std::uintmax_t bytes = 0;
  };
  std::map<std::string, Tally> tallies;
  for (const Candidate& candidate : candidates) {
    if (!candidate.file) continue;
    Tally& tally = tallies.try_emplace(candidate.kind, Tally{&candidate}).first->second;
    ++tally.files;
    tally.bytes += fs::file_size(candidate.path);
  }
  if (tallies.empty()) return nullptr;
  const auto& most = *std::ranges::max_element(tallies, {}, [](const auto& kind) {
    return std::pair(kind.second.files, kind.second.bytes);
  });
  const auto& largest =
      *std::ranges::max_element(tallies, {}, [](const auto& kind) { return kind.second.bytes; });
  return is_one_of(largest.first, {image_kind, ".edf", ".bdf", ".set"}) ? largest.second.first
                                                                        : most.second.first;
}

bool belongs_with(const Candidate& leader, const Candidate& candidate) {
  if (!candidate.file) return false;
  if (candidate.kind == leader.kind) return true;
  const auto* ours = std::get_if<SignalFile>(&*leader.file);
  const auto* theirs = std::get_if<SignalFile>(&*candidate.file);
  return ours != nullptr && theirs != nullptr && ours->info.columns > 1 &&
         ours->info.eeg == theirs->info.eeg && ours->info.columns == theirs->info.columns;
}

void note_strays(const std::vector<std::string>& strays) {
  constexpr std::size_t most_named = 5;
  if (strays.empty()) return;
  const std::span named(strays.data(), std::min(strays.size(), most_named));
  note(fmt::format("skipped {} stray file{}: {}{}", strays.size(), strays.size() == 1 ? "" : "s",
                   fmt::join(named, ", "), strays.size() > most_named ? ", ..." : ""));
}

/// Opens what a folder and those inside it mostly hold, in sorted order. Hidden files are ignored.
/// A file that cannot be read is refused if it is of the kind in use, and is otherwise a stray.
std::vector<Candidate> open_folder(const std::string& folder, const InputSettings& settings) {
  std::vector<Candidate> candidates;
  for (const std::string& path : list_files(folder)) {
    candidates.push_back(try_to_open(path, settings));
  }
  const Candidate* leader = leading_file(candidates);

  std::vector<Candidate> used;
  std::vector<std::string> strays;
  std::set<std::string> extensions;
  for (const Candidate& candidate : candidates) {
    if (leader != nullptr && belongs_with(*leader, candidate)) {
      used.push_back(candidate);
      extensions.insert(extension_of(candidate.path));
    } else if (extension_of(candidate.path) != ".fdt") {
      strays.push_back(candidate.path);
    }
  }
  for (const Candidate& candidate : candidates) {
    if (candidate.damage.empty()) continue;
    if (leader == nullptr || candidate.kind == leader->kind ||
        extensions.contains(extension_of(candidate.path))) {
      throw Error(candidate.damage);
    }
  }
  if (leader == nullptr) fail("the folder {} holds no images, video or signals", folder);
  note_strays(strays);
  return used;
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
    for (Candidate& found : open_folder(path, settings)) add(found.path, *std::move(found.file));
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
         inputs.images.front().name, name);
  }
  if (settings.log) fail("`log` is for images, but {} holds signals", name);
  if (settings.colour) fail("`colour` is for images, but {} holds signals", name);
  note_left_out(signals);
  inputs.signals = join_signals(std::move(signals));
  return inputs;
}

}  // namespace qcortex::host
