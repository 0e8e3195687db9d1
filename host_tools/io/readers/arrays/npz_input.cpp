#include "host_tools/io/files/zip.hpp"
#include "host_tools/io/readers/arrays/spool.hpp"
#include "host_tools/io/readers/arrays/variables.hpp"

namespace qcortex::host {
namespace {

constexpr std::string_view suffix = ".npy";
constexpr std::size_t piece_size = std::size_t{1} << 16;

ArrayBytes unpack(const std::string& path, const std::string& entry, const std::string& name) {
  const MappedFile file(path);
  ZipReader archive(file.bytes(), path);
  while (archive.next() && archive.entry() != entry) {
  }
  Spool spool(name, archive.size());
  for (std::string piece; !(piece = archive.read(piece_size)).empty();) {
    file.will_read(piece.size());
    spool.write(piece);
  }
  ArrayBytes bytes = spool.map();
  bytes.data = parse_npy(bytes.file->bytes(), name).data.data();
  return bytes;
}

}  // namespace

InputFile open_npz(const std::string& path, const InputSettings& settings) {
  const MappedFile file(path);
  std::vector<Variable> variables;
  std::vector<NpyArray> layouts;
  for (ZipReader archive(file.bytes(), path); archive.next();) {
    const std::string& entry = archive.entry();
    if (!entry.ends_with(suffix)) continue;
    Variable& variable =
        variables.emplace_back(Variable{entry.substr(0, entry.size() - suffix.size())});
    NpyArray& layout = layouts.emplace_back();
    const std::string start = archive.read(piece_size);
    try {
      layout = parse_npy_header(start, entry);
      variable.shape = layout.shape;
      if (!layout.element.is_number()) variable.obstacle = "text";
    } catch (const Error& error) {
      variable.obstacle = fmt::format("unreadable ({})", error.what());
    }
  }
  const std::size_t index = choose_variable(variables, settings.variable, path);
  const std::string entry = variables[index].name + std::string(suffix);
  const std::string name = fmt::format("'{}' in {}", variables[index].name, path);
  return open_array(
      stored_array(name, layouts[index], unpacked_once([=] { return unpack(path, entry, name); })),
      settings);
}

}  // namespace qcortex::host
