#include "firmware_model/protocol/frame.hpp"

#include <algorithm>

#include "qcortex/crc.hpp"

namespace qcortex::firmware {
namespace {

// Start and end differ, so that the tail of a frame is passed over and draws no answer.
constexpr std::uint8_t start = '{';
constexpr std::uint8_t escape = '|';
constexpr std::uint8_t end = '}';
constexpr std::uint8_t escaped_bit = 0x20;
constexpr std::size_t header_size = 2;

constexpr auto is_mark = [](std::uint8_t byte) { return byte >= start && byte <= end; };

void send_escaped(Line& line, Bytes bytes) {
  for (;;) {
    const auto mark = std::find_if(bytes.begin(), bytes.end(), is_mark);
    line.send({bytes.begin(), mark});
    if (mark == bytes.end()) return;
    const std::uint8_t pair[] = {escape, static_cast<std::uint8_t>(*mark ^ escaped_bit)};
    line.send(pair);
    bytes = {mark + 1, bytes.end()};
  }
}

}  // namespace

void send_frame(Line& line, const Frame& frame) {
  const std::uint8_t header[header_size] = {static_cast<std::uint8_t>(frame.kind), frame.sequence};
  const std::uint32_t crc =
      crc32(frame.payload.data(), frame.payload.size(), crc32(header, header_size));
  line.send(bytes_of(start));
  for (const Bytes part : {Bytes(header), frame.payload, bytes_of(crc)}) send_escaped(line, part);
  line.send(bytes_of(end));
}

FrameReader::Outcome FrameReader::next() {
  for (;;) {
    if (unread_.empty()) unread_ = line_.receive();
    if (unread_.empty()) return Outcome::silence;

    const auto mark = std::find_if(unread_.begin(), unread_.end(), is_mark);
    if (const auto plain = static_cast<std::size_t>(mark - unread_.begin()); plain > 0) {
      if (inside_ && size_ + plain <= buffer_.size()) {
        __builtin_memcpy(&buffer_[size_], unread_.data(), plain);
        buffer_[size_] ^= flip_;
      }
      size_ = std::min(size_ + plain, buffer_.size() + 1);
      flip_ = 0;
      unread_ = unread_.subspan(plain);
      continue;
    }

    unread_ = unread_.subspan(1);
    flip_ = *mark == escape ? escaped_bit : 0;
    if (*mark == start) {
      inside_ = true;
      size_ = 0;
    } else if (*mark == end && inside_) {
      inside_ = false;
      return checks_out() ? Outcome::sound : Outcome::damaged;
    }
  }
}

Frame FrameReader::frame() const {
  return {static_cast<FrameKind>(buffer_[0]), buffer_[1],
          buffer_.subspan(header_size, size_ - frame_overhead)};
}

bool FrameReader::checks_out() const {
  constexpr std::uint32_t residue = 0x2144df1c;  // of any bytes followed by their own CRC
  return size_ >= frame_overhead && size_ <= buffer_.size() &&
         crc32(buffer_.data(), size_) == residue;
}

}  // namespace qcortex::firmware
