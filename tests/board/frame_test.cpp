#include "firmware_model/protocol/frame.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>
#include <vector>

using namespace qcortex::firmware;

namespace {

using Buffer = std::vector<std::uint8_t>;

/// Gives back what was sent, `chunk` bytes at a time.
struct Loopback final : Line {
  Buffer wire;
  std::size_t chunk = 7;
  std::size_t taken = 0;

  void send(Bytes bytes) override { wire.insert(wire.end(), bytes.begin(), bytes.end()); }
  Bytes receive() override {
    const Bytes part = Bytes(wire).subspan(taken, std::min(chunk, wire.size() - taken));
    taken += part.size();
    return part;
  }
};

std::vector<Buffer> sound_payloads(Loopback& line, std::size_t capacity = 256) {
  Buffer buffer(capacity + frame_overhead);
  FrameReader reader(line, buffer);
  std::vector<Buffer> found;
  for (auto outcome = reader.next(); outcome != FrameReader::Outcome::silence;
       outcome = reader.next()) {
    if (outcome != FrameReader::Outcome::sound) continue;
    found.emplace_back(reader.frame().payload.begin(), reader.frame().payload.end());
  }
  return found;
}

Buffer every_byte() {
  Buffer bytes(256);
  std::iota(bytes.begin(), bytes.end(), 0);
  return bytes;
}

}  // namespace

TEST_CASE("frames carry every byte, however the line cuts them") {
  const std::vector<Buffer> payloads{every_byte(), {}, Buffer(256, '|')};
  for (const std::size_t chunk : {1, 2, 7, 4096}) {
    Loopback line;
    line.chunk = chunk;
    for (const Buffer& payload : payloads) send_frame(line, {FrameKind::data, '}', payload});
    CHECK(sound_payloads(line) == payloads);
  }
}

TEST_CASE("no flipped bit or lost byte passes, and the next frame is still found") {
  const Buffer next{1, 2, 3};
  Loopback clean;
  send_frame(clean, {FrameKind::data, 1, every_byte()});
  const std::size_t length = clean.wire.size();
  send_frame(clean, {FrameKind::data, 2, next});
  for (std::size_t at = 0; at < length; ++at) {
    for (int bit = 0; bit <= 8; ++bit) {
      Loopback line = clean;
      if (bit < 8) {
        line.wire[at] ^= 1 << bit;
      } else {
        line.wire.erase(line.wire.begin() + static_cast<std::ptrdiff_t>(at));
      }
      CHECK(sound_payloads(line) == std::vector<Buffer>{next});
    }
  }
}

TEST_CASE("a frame too long for the buffer is damaged") {
  Loopback line;
  send_frame(line, {FrameKind::data, 1, Buffer(11, 5)});
  send_frame(line, {FrameKind::data, 2, Buffer(10, 5)});
  CHECK(sound_payloads(line, 10) == std::vector<Buffer>{Buffer(10, 5)});
}
