#include "host_tools/io/readers/tables/lines.hpp"

#include <boost/locale/encoding_utf.hpp>

#include "host_tools/io/readers/arrays/spool.hpp"
#include "host_tools/io/readers/input_settings.hpp"

namespace qcortex::host::tables {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

std::shared_ptr<const MappedFile> from_utf16(const MappedFile& file, bool big_endian) {
  constexpr std::size_t piece_size = std::size_t{1} << 20;
  Spool converted(file.path(), file.bytes().size());
  for (std::size_t at = 0; at < file.bytes().size(); at += piece_size) {
    std::string piece(file.bytes().substr(at, piece_size));
    file.will_read(piece_size);
    std::u16string units(piece.size() / 2, 0);
    for (std::size_t i = 0; big_endian && i < units.size(); ++i) {
      std::swap(piece[2 * i], piece[2 * i + 1]);
    }
    piece.copy(reinterpret_cast<char*>(units.data()), 2 * units.size());
    converted.write(boost::locale::conv::utf_to_utf<char>(units));
  }
  return converted.map().file;
}

/// A quotation mark opens a cell only at the cell's start, so that 5" is plain text.
bool ends_inside_quotes(std::string_view line) {
  bool inside = false;
  for (std::size_t at = line.find('"'); at != nowhere; at = line.find('"', at + 1)) {
    inside = !inside && (at == 0 || std::string_view(",;|\t \"").find(line[at - 1]) != nowhere);
  }
  return inside;
}

}  // namespace

std::shared_ptr<const MappedFile> open_text(const std::string& path) {
  auto file = std::make_shared<const MappedFile>(path);
  const bool big_endian = file->bytes().starts_with("\xFE\xFF");
  if (big_endian || file->bytes().starts_with("\xFF\xFE")) file = from_utf16(*file, big_endian);
  if (file->bytes().substr(0, 4096).find('\0') != nowhere) {
    throw NotData(path +
                  " is not an image, video, sound, EEG, array or text table in a known format; "
                  "save it as .npy, or give `dim` if it holds bare float32 rows");
  }
  return file;
}

std::string_view Lines::next_physical() {
  // Searching in windows keeps a file without any LF from being scanned whole for each line.
  constexpr std::size_t window_size = 512;
  const std::string_view rest = text_->bytes().substr(position_.offset);
  std::size_t size = 0;
  for (std::size_t end = nowhere; end == nowhere && size < rest.size();) {
    const std::string_view window = rest.substr(size, window_size);
    const std::size_t feed = window.find('\n');
    end = std::min(feed, window.substr(0, feed).find('\r'));
    size += std::min(end, window.size());
    if (size > most_line_bytes) {
      fail("{} has a line over the limit of {} bytes", name_, most_line_bytes);
    }
  }
  const std::size_t ending = rest.substr(size).starts_with("\r\n") ? 2 : 1;
  position_ = {position_.offset + std::min(size + ending, rest.size()), position_.lines_before + 1};
  unreported_ += size;
  if (unreported_ > bytes_per_fault) text_->will_read(std::exchange(unreported_, 0));
  return rest.substr(0, size);
}

std::optional<std::string_view> Lines::next() {
  constexpr int most_lines_in_a_cell = 32;
  constexpr std::string_view byte_order_mark = "\uFEFF";  // joined files have one in the middle too
  const auto at_end = [&] { return position_.offset >= text_->bytes().size(); };
  if (at_end()) return {};
  std::string_view line = next_physical();
  if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
  if (!ends_inside_quotes(line)) return line;

  const Position after_first = position_;
  for (int count = 1; count < most_lines_in_a_cell && !at_end(); ++count) {
    const std::string_view more = next_physical();
    const std::string_view joined(line.begin(), more.end());
    if (ends_inside_quotes(joined)) continue;
    // Stray marks, as in "5 and "7 on two rows, must not swallow the rows between them.
    const std::string_view after = more.substr(more.find('"') + 1, 1);
    if (after.find_first_not_of(",;|\t \"") == nowhere) return joined;
    break;
  }
  position_ = after_first;
  return line;
}

void Lines::go_to(Position position) {
  text_->will_read(2 * bytes_per_fault);
  position_ = position;
}

}  // namespace qcortex::host::tables
