#include "host_tools/io/readers/arrays/mat_elements.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <cstring>

namespace qcortex::host {
namespace {

constexpr std::size_t header_size = 128;  // ends in "IM", or in "MI" if the file is big-endian
constexpr std::size_t tag_size = 8;       // a type and a length
constexpr std::uint32_t compressed_type = 15;
constexpr std::size_t piece_size = std::size_t{1} << 18;

}  // namespace

MatElements::MatElements(const std::string& path) : file_(path) {
  std::string_view rest = file_.bytes().substr(std::min(header_size, file_.bytes().size()));
  while (rest.size() >= tag_size) {
    const std::size_t size = tag_size + word_at(rest.substr(sizeof(std::uint32_t)));
    if (size > rest.size()) fail("{} is cut short", path);
    elements_.push_back(rest.substr(0, size));
    rest.remove_prefix(size);
  }
}

std::uint32_t MatElements::word_at(std::string_view bytes) const {
  std::uint32_t word = 0;
  std::memcpy(&word, bytes.data(), sizeof word);
  return file_.bytes()[header_size - 1] == 'I' ? __builtin_bswap32(word) : word;
}

void MatElements::extract(std::optional<std::size_t> index, Spool& into) const {
  if (index >= elements_.size()) fail("{} is damaged", file_.path());
  into.write(file_.bytes().substr(0, header_size));
  for (const std::string_view element :
       std::span(elements_).subspan(index.value_or(0), index ? 1 : elements_.size())) {
    if (word_at(element) == compressed_type) {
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
  if (status != Z_STREAM_END)
    fail("{} is damaged: its compressed data do not unpack", file_.path());
}

}  // namespace qcortex::host
