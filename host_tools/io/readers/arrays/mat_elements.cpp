#include "host_tools/io/readers/arrays/mat_elements.hpp"

#define ZLIB_CONST
#include <matio.h>
#include <zlib.h>

namespace qcortex::host {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t header_size = 128;  // ends in the version and "IM", or "MI" if big-endian
constexpr std::size_t tag_size = 8;       // a type and a length
constexpr std::size_t piece_size = std::size_t{1} << 18;

}  // namespace

MatElements::MatElements(const std::string& path, std::string name)
    : file_(path), name_(std::move(name)) {
  const std::string_view header = file_.bytes().substr(0, header_size);
  if (header.size() < header_size ||
      !(header.ends_with("\0\1IM"sv) || header.ends_with("\1\0MI"sv)))
    return;
  for (std::string_view rest = file_.bytes().substr(header_size); rest.size() >= tag_size;) {
    const std::size_t size = tag_size + word_at(rest, 4);
    if (size > rest.size()) fail("{} is cut short", name_);
    elements_.push_back(rest.substr(0, size));
    rest.remove_prefix(size);
  }
}

std::uint32_t MatElements::word_at(std::string_view bytes, std::size_t at) const {
  std::uint32_t word = 0;
  bytes.copy(reinterpret_cast<char*>(&word), sizeof word, std::min(at, bytes.size()));
  return file_.bytes()[header_size - 1] == 'I' ? __builtin_bswap32(word) : word;
}

double MatElements::count_items(std::string_view array) const {
  constexpr std::size_t flags = 2 * tag_size;  // the lowest byte is the class
  constexpr std::size_t shape = 3 * tag_size;
  if (word_at(array, shape) != MAT_T_INT32 || (word_at(array, flags) & 0xFF) == MAT_C_SPARSE)
    return 0;
  double items = 1;
  for (std::size_t at = 0; at < std::min<std::size_t>(word_at(array, shape + 4), array.size());
       at += 4)
    items *= word_at(array, shape + tag_size + at);
  return items;
}

void MatElements::check_sizes() const {
  for (std::string_view rest : elements_) {
    while (rest.size() >= tag_size) {
      // Data of up to four bytes lie within the tag.
      const std::size_t size = word_at(rest) > UINT16_MAX ? 0 : word_at(rest, 4);
      const bool is_array = word_at(rest) == MAT_T_MATRIX;  // its parts are elements too
      if (size > file_.bytes().size() ||
          (is_array && count_items(rest.substr(0, tag_size + size)) > static_cast<double>(size)))
        fail("{} is damaged: an array's size is wrong", name_);
      rest.remove_prefix(std::min(tag_size + (is_array ? 0 : (size + 7) / 8 * 8), rest.size()));
    }
  }
}

void MatElements::extract(std::optional<std::size_t> index, Spool& into) const {
  if (index >= elements_.size()) fail("{} is damaged", name_);
  into.write(file_.bytes().substr(0, header_size));
  for (const std::string_view element :
       std::span(elements_).subspan(index.value_or(0), index ? 1 : elements_.size())) {
    if (word_at(element) == MAT_T_COMPRESSED) {
      inflate_into(element.substr(tag_size), into);
      continue;
    }
    for (std::size_t at = 0; at < element.size(); at += piece_size) {
      file_.will_read(piece_size);
      into.write(element.substr(at, piece_size));
    }
  }
}

void MatElements::inflate_into(std::string_view packed, Spool& into) const {
  z_stream stream{};
  stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
  stream.avail_in = packed.size();
  int status = inflateInit(&stream);
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> owner(&stream, inflateEnd);
  std::string piece(piece_size, 0);
  while (status == Z_OK && stream.total_out <= UINT32_MAX) {
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = piece.size();
    file_.will_read(piece_size);
    status = inflate(&stream, Z_NO_FLUSH);
    into.write({piece.data(), piece.size() - stream.avail_out});
  }
  if (status != Z_STREAM_END) fail("{} is damaged: its compressed data do not unpack", name_);
}

}  // namespace qcortex::host
