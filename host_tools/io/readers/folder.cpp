#include "host_tools/io/readers/folder.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>
#include <set>

#include "host_tools/io/readers/text.hpp"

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

}  // namespace

FolderContents open_folder(const std::string& folder, const InputSettings& settings) {
  std::vector<Candidate> candidates;
  for (const std::string& path : list_files(folder)) {
    candidates.push_back(try_to_open(path, settings));
  }
  const Candidate* leader = leading_file(candidates);

  FolderContents contents;
  std::set<std::string> extensions;
  for (const Candidate& candidate : candidates) {
    if (leader != nullptr && belongs_with(*leader, candidate)) {
      contents.paths.push_back(candidate.path);
      contents.files.push_back(*candidate.file);
      extensions.insert(extension_of(candidate.path));
    } else if (extension_of(candidate.path) != ".fdt") {
      contents.strays.push_back(candidate.path);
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
  return contents;
}

}  // namespace qcortex::host
