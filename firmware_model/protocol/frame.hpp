#pragma once

// Frames, for both ends of the line. docs/protocol.md gives the bytes.

#include <cstddef>
#include <cstdint>
#include <span>

namespace qcortex::firmware {

using Bytes = std::span<const std::uint8_t>;

template <class Value>
Bytes bytes_of(const Value& value) {
  return {reinterpret_cast<const std::uint8_t*>(&value), sizeof value};
}

/// One end of a line that may damage or lose bytes.
class Line {
 public:
  virtual void send(Bytes bytes) = 0;
  /// Waits for some bytes, which stay valid until the next call. None means that none will come.
  virtual Bytes receive() = 0;

 protected:
  ~Line() = default;
};

enum class FrameKind : std::uint8_t {
  open = 1,  ///< from the host: begins a session
  data,      ///< from the host
  opened,    ///< from the device, with a Greeting
  ready,     ///< from the device: has taken the frame, and can take the next
  again,     ///< from the device: a frame was damaged
  closed     ///< from the device, with a Refusal: there is no session
};

struct Frame {
  FrameKind kind;
  std::uint8_t sequence;
  Bytes payload;
};

/// The kind, the sequence number and the CRC.
inline constexpr std::size_t frame_overhead = 6;

void send_frame(Line& line, const Frame& frame);

/// Finds the frames in what a line receives.
class FrameReader {
 public:
  enum class Outcome : std::uint8_t { sound, damaged, silence };

  /// `buffer` holds a payload and the overhead. A longer frame counts as damaged.
  FrameReader(Line& line, std::span<std::uint8_t> buffer) : line_(line), buffer_(buffer) {}

  /// Reads to the end of the next frame. After silence, it goes on where it was.
  Outcome next();

  /// After a sound outcome, and until the next call.
  Frame frame() const;

 private:
  bool checks_out() const;

  Line& line_;
  std::span<std::uint8_t> buffer_;
  Bytes unread_;
  std::size_t size_ = 0;
  std::uint8_t flip_ = 0;
  bool inside_ = false;
};

}  // namespace qcortex::firmware
