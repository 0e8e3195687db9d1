#include "host_tools/io/files/output_check.hpp"

#include <fmt/format.h>

#include <array>
#include <filesystem>
#include <set>

#include "host_tools/io/files/mapped_file.hpp"
#include "host_tools/io/files/npy.hpp"
#include "host_tools/io/files/zip.hpp"
#include "host_tools/io/readers/input_file.hpp"
#include "host_tools/io/readers/text.hpp"

namespace qcortex::host {
namespace {

namespace fs = std::filesystem;

struct KindOfOutput {
  std::string_view name;
  std::vector<std::string_view> extensions;
};

/// In the order of OutputKind.
const KindOfOutput& describe(OutputKind kind) {
  static const std::array<KindOfOutput, 10> kinds{{
      {"a model", {".npz"}},
      {"a whitening", {".npz"}},
      {"a record of learning", {".npz"}},
      {"an exported header", {".h", ".hpp", ".hh", ".inc", ".c", ".cpp"}},
      {"codes", {".npy", ".csv", ".tsv", ".wav"}},
      {"white rows", {".npy", ".csv", ".tsv", ".wav"}},
      {"signals", {".npy", ".csv", ".tsv", ".wav", ".edf", ".bdf", ".set"}},
      {"a picture", {".png", ".svg", ".npy"}},
      {"a page", {".html", ".htm"}},
      {"an earlier output", {".raw", ".bin", ".pcm"}},
  }};
  return kinds.at(static_cast<std::size_t>(kind));
}

/// Any other ending, as in model.v2 or model.tmp, promises nothing.
bool promises_a_format(const std::string& path) {
  return has_input_extension(path) ||
         is_one_of(extension_of(path), {".csv",  ".tsv", ".txt", ".h",   ".hpp",  ".c",    ".cpp",
                                        ".py",   ".m",   ".svg", ".pdf", ".eps",  ".html", ".htm",
                                        ".json", ".md",  ".pkl", ".pt",  ".onnx", ".h5"});
}

std::optional<OutputKind> kind_of_archive(std::string_view bytes) {
  std::set<std::string> entries;
  for (ZipReader archive(bytes, ""); archive.next();) entries.insert(archive.entry());
  if (!entries.contains("format_version.npy")) return {};
  if (entries.contains("state.npy")) return OutputKind::model;
  if (entries.contains("weights.npy") || entries.contains("filters.npy")) return OutputKind::record;
  if (entries.contains("dewhitening.npy")) return OutputKind::whitening;
  return {};
}

/// Whether a file with these contents could be an earlier output of this kind and format.
bool could_be(OutputKind kind, const std::string& extension, std::string_view bytes) try {
  const std::string_view start = bytes.substr(0, 1024);
  const auto has = [&](std::string_view text) { return start.find(text) != start.npos; };
  if (kind <= OutputKind::record) return kind_of_archive(bytes) == kind;
  if (kind == OutputKind::header) return has("qcortex export");
  if (extension == ".npy") {
    const NpyArray array = parse_npy_header(bytes, "");
    const bool ours = array.element == float32_element && !array.fortran_order;
    return (ours || kind == OutputKind::signals) &&
           (array.shape.size() > 2) == (kind == OutputKind::picture);
  }
  if (extension == ".csv" || extension == ".tsv") {
    if (kind == OutputKind::white_rows) return is_digit(start[0]) || start[0] == '-';
    return !has({"\0", 1}) && start.starts_with("neuron_") == (kind == OutputKind::codes);
  }
  if (extension == ".wav") return has("WAVE");
  if (extension == ".png") return start.starts_with("\x89PNG");
  if (extension == ".svg") return has("<svg");
  if (extension == ".set") return start.starts_with("MATLAB");
  if (kind == OutputKind::page)
    return has("<html") || has("<!DOCTYPE html") || has("<!doctype html");
  return start.starts_with("0 ") || has("BIOSEMI");
} catch (const Error&) {
  return false;
}

}  // namespace

void check_output(const std::string& path, const std::vector<std::string>& inputs) {
  check_writable(path);
  for (const std::string& input : inputs) {
    if (std::error_code missing;
        fs::is_regular_file(path) && fs::equivalent(path, input, missing)) {
      fail("the output {} would overwrite the input {}; choose another name", path, input);
    }
  }
}

void check_output(const std::string& path, OutputKind kind,
                  const std::vector<std::string>& inputs) {
  check_output(path, inputs);
  const auto& [name, extensions] = describe(kind);
  const std::string extension = extension_of(path);
  if (std::ranges::count(extensions, extension) == 0 && promises_a_format(path)) {
    const bool wants_a_drawing =
        has_image_extension(path) || is_one_of(extension, {".svg", ".html", ".pdf"});
    fail("{} is the wrong name for {}: end it in {}{}", path, name, fmt::join(extensions, " or "),
         wants_a_drawing && kind != OutputKind::picture ? "; 'qcortex show' draws a model" : "");
  }
  if (!fs::is_regular_file(path)) return;
  const MappedFile old(path);
  if (old.bytes().empty()) return;
  if (kind == OutputKind::bare_rows ? was_written_here(path)
                                    : could_be(kind, extension, old.bytes()))
    return;
  fail("{} would replace a file that does not hold {}; choose another name, or remove the file",
       path, name);
}

bool may_come_from_pattern(const std::string& output, const std::string& input) {
  // Archives are told by their contents, but a recording or a photograph can look like an output.
  return extension_of(output) == extension_of(input) && extension_of(output) != ".npz" &&
         fs::is_regular_file(output) && fs::file_size(output) > 0 && !was_written_here(output);
}

}  // namespace qcortex::host
