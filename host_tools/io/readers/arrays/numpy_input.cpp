#include "host_tools/io/files/zip.hpp"
#include "host_tools/io/readers/arrays/spool.hpp"
#include "host_tools/io/readers/arrays/stored_array.hpp"
#include "host_tools/io/readers/inputs.hpp"
#include "host_tools/support/feedback.hpp"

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

InputFile open_npy(const std::string& path, const InputSettings& settings) {
  const MappedFile file(path);
  const NpyArray layout = parse_npy(file.bytes(), path);
  const auto load = [path, size = file.bytes().size(),
                     offset = layout.data.data() - file.bytes().data()] {
    const auto again = std::make_shared<MappedFile>(path);
    if (again->bytes().size() != size) fail("{} changed while it was being read", path);
    return ArrayBytes{again, again->bytes().data() + offset};
  };
  return open_array(stored_array(path, layout, load), settings);
}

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

std::unique_ptr<SignalSource> open_bare_rows(const std::string& path, int columns) {
  const auto file = std::make_shared<const MappedFile>(path);
  const std::size_t size = file->bytes().size();
  const auto width = static_cast<std::size_t>(columns);
  const std::size_t rows = size / (width * sizeof(float));
  if (rows == 0) fail("{} has {} bytes: less than one row of `dim` {}", path, size, columns);
  if (const std::size_t left = size % (width * sizeof(float)); left > 0) {
    note(fmt::format(
        "{} ends inside a row: the {} bytes after the {} whole rows are left over; is `dim` right?",
        path, left, rows));
  }
  const auto load = [file] { return ArrayBytes{file, file->bytes().data()}; };
  return join_signals(
      {array_signals({path, float32_element, {rows, width}, {width, 1}, load}, {})});
}

}  // namespace qcortex::host
