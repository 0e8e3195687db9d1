#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "firmware_model/port.hpp"
#include "firmware_model/protocol/messages.hpp"
#include "qcortex/archive.hpp"

namespace qcortex::firmware {

/// The device's end of a session: bytes that arrive once, in order and undamaged.
///
/// A frame is answered only when it is used up, which is the flow control. The host keeps the
/// time, and repeats a frame until it has the answer.
class Link {
 public:
  /// `memory` holds one frame in each direction.
  Link(Port& port, std::span<std::uint8_t> memory);

  /// Waits until the host opens a session. False if the line has ended.
  bool await_session();
  /// Ends the session. The host learns why.
  void refuse(const Refusal& refusal);

  /// Transfers fail once the session has ended, or the host has begun another.
  Archive& in() { return in_; }
  Archive& out() { return out_; }

 private:
  enum class State : std::uint8_t { closed, opening, open, ended };

  template <bool (Link::*method)(std::uint8_t*, std::size_t)>
  struct Direction final : Archive {
    explicit Direction(Link& owner) : link(owner) {}
    bool transfer(void* data, std::size_t size) override {
      return (link.*method)(static_cast<std::uint8_t*>(data), size);
    }
    Link& link;
  };

  bool read(std::uint8_t* data, std::size_t size);
  bool write(std::uint8_t* data, std::size_t size);
  /// Answers the last frame, and waits for the next. False if the session is over.
  bool exchange();
  void answer();

  Port& port_;
  std::span<std::uint8_t> outbox_;
  FrameReader reader_;
  Greeting greeting_;
  Refusal refusal_{Cause::restarted};
  State state_ = State::closed;
  FrameKind answer_kind_ = FrameKind::opened;
  std::uint8_t sequence_ = 0;
  Bytes unread_;
  std::size_t written_ = 0;
  Direction<&Link::read> in_{*this};
  Direction<&Link::write> out_{*this};
};

}  // namespace qcortex::firmware
