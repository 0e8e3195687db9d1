#include "host_tools/io/readers/tables/lines.hpp"

#include <boost/locale/encoding_utf.hpp>

#include "host_tools/io/readers/input_file.hpp"
#include "host_tools/io/readers/limits.hpp"

namespace qcortex::host::tables {
namespace {

constexpr int most_lines_in_a_cell = 32;

/// A quotation mark opens a cell only at the cell's start, so that 5" is plain text.
bool ends_inside_quotes(std::string_view line) {
  bool inside = false;
  for (std::size_t at = line.find('"'); at != std::string_view::npos; at = line.find('"', at + 1)) {
    inside = !inside &&
             (at == 0 || std::string_view(",;|\t \"").find(line[at - 1]) != std::string_view::npos);
  }
  return inside;
}

/// Files that were joined have one in the middle too.
std::string_view without_byte_order_mark(std::string_view line) {
  constexpr std::string_view mark = "\uFEFF";
  return line.starts_with(mark) ? line.substr(mark.size()) : line;
}

}  // namespace

Lines::Lines(const std::string& path) : file_(path), text_(file_.bytes()) {
  big_endian_ = text_.starts_with("\xFE\xFF");
  if (big_endian_ || text_.starts_with("\xFF\xFE")) {
    unit_size_ = 2;
    text_ = text_.substr(2, (text_.size() - 2) / 2 * 2);
  }
  for (std::size_t at = 0; at < std::min<std::size_t>(text_.size(), 4096); at += unit_size_) {
    if (unit_at(at) == 0) {
      throw NotData(
          path +
          " is not an image, video, sound, array or text table in a known format; save it as .npy, "
          "or give `dim` if it holds bare float32 rows");
    }
  }
}

char16_t Lines::unit_at(std::size_t offset) const {
  const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(text_[offset + i]); };
  if (unit_size_ == 1) return byte(0);
  return big_endian_ ? byte(0) << 8 | byte(1) : byte(1) << 8 | byte(0);
}

std::size_t Lines::line_end() const {
  // Searching in windows keeps a file without any LF from being scanned whole for each line.
  constexpr std::size_t window_size = 512;
  const std::size_t limit = std::min(text_.size(), position_.offset + most_line_bytes);
  for (std::size_t at = position_.offset; at < limit;) {
    if (unit_size_ == 2) {
      if (unit_at(at) == '\n' || unit_at(at) == '\r') return at;
      at += unit_size_;
      continue;
    }
    const std::string_view window = text_.substr(at, window_size);
    const std::size_t feed = window.find('\n');
    const std::size_t end = std::min(feed, window.substr(0, feed).find('\r'));
    if (end != std::string_view::npos) return at + end;
    at += window.size();
  }
  if (limit < text_.size()) {
    fail("{} has a line over the limit of {} bytes", path(), most_line_bytes);
  }
  return limit;
}

std::optional<std::string_view> Lines::next_physical() {
  const std::size_t start = position_.offset;
  if (start >= text_.size()) return {};
  const std::size_t end = line_end();
  const bool two_units =
      end + unit_size_ < text_.size() && unit_at(end) == '\r' && unit_at(end + unit_size_) == '\n';
  position_ = {end + (two_units ? 2 : 1) * unit_size_, position_.lines_before + 1};
  unreported_ += position_.offset - start;
  if (unreported_ > bytes_per_fault) file_.will_read(std::exchange(unreported_, 0));
  if (unit_size_ == 1) return without_byte_order_mark(text_.substr(start, end - start));

  std::u16string units;
  for (std::size_t at = start; at < end; at += unit_size_) units.push_back(unit_at(at));
  converted_ = boost::locale::conv::utf_to_utf<char>(units);
  return without_byte_order_mark(converted_);
}

std::optional<std::string_view> Lines::next() {
  const std::optional<std::string_view> line = next_physical();
  if (!line || !ends_inside_quotes(*line)) return line;

  joined_ = *line;
  const std::size_t first_size = joined_.size();
  const Position after_first = position_;
  for (int count = 1; count < most_lines_in_a_cell && joined_.size() < most_line_bytes; ++count) {
    const std::optional<std::string_view> more = next_physical();
    if (!more) break;
    joined_.append(" ").append(*more);
    if (!ends_inside_quotes(joined_)) return joined_;
  }
  position_ = after_first;
  return std::string_view(joined_).substr(0, first_size);
}

void Lines::go_to(Position position) {
  file_.will_read(2 * bytes_per_fault);
  position_ = position;
}

void Lines::go_between(Position start, double share) {
  const std::size_t units_left = (text_.size() - std::min(start.offset, text_.size())) / unit_size_;
  position_ = {
      start.offset + static_cast<std::size_t>(share * static_cast<double>(units_left)) * unit_size_,
      0};
  file_.will_read(2 * bytes_per_fault);
  next_physical();
}

}  // namespace qcortex::host::tables
