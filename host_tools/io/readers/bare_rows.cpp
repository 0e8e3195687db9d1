#include "host_tools/io/readers/bare_rows.hpp"

#include "host_tools/io/readers/arrays/stored_array.hpp"
#include "host_tools/support/feedback.hpp"

namespace qcortex::host {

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
