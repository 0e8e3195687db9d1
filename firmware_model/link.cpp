#include "firmware_model/link.hpp"

#include <algorithm>

namespace qcortex::firmware {

Link::Link(Port& port, std::span<std::uint8_t> memory)
    : port_(port),
      outbox_(memory.first(std::min(memory.size() / 4, largest_payload))),
      reader_(port, memory.subspan(outbox_.size())),
      greeting_{protocol_version,
                static_cast<std::uint16_t>(
                    std::min(memory.size() - outbox_.size() - frame_overhead, largest_payload)),
                port.clock_hz(), name_from(port.name()), port.backlog()} {}

bool Link::await_session() {
  if (state_ == State::closed) exchange();
  if (state_ == State::ended) return false;
  state_ = State::open;
  answer_kind_ = FrameKind::opened;
  unread_ = {};
  written_ = 0;
  return out_.fields(greeting_);
}

void Link::refuse(const Refusal& refusal) {
  if (state_ != State::open) return;
  state_ = State::closed;
  refusal_ = refusal;
}

bool Link::read(std::uint8_t* data, std::size_t size) {
  while (state_ == State::open && size > 0) {
    if (unread_.empty() && !exchange()) return false;
    const std::size_t part = std::min(size, unread_.size());
    __builtin_memcpy(data, unread_.data(), part);
    unread_ = unread_.subspan(part);
    data += part;
    size -= part;
  }
  return state_ == State::open;
}

bool Link::write(std::uint8_t* data, std::size_t size) {
  // The next frame would overwrite what the host sent without waiting for this reply.
  if (!unread_.empty()) refuse({Cause::bad_request});
  while (state_ == State::open && size > 0) {
    if (written_ == outbox_.size()) {
      if (exchange() && !unread_.empty()) refuse({Cause::bad_request});
      continue;
    }
    const std::size_t part = std::min(size, outbox_.size() - written_);
    __builtin_memcpy(&outbox_[written_], data, part);
    written_ += part;
    data += part;
    size -= part;
  }
  return state_ == State::open;
}

bool Link::exchange() {
  answer();
  for (;;) {
    const FrameReader::Outcome outcome = reader_.next();
    if (outcome == FrameReader::Outcome::silence) {
      state_ = State::ended;
      return false;
    }
    if (outcome == FrameReader::Outcome::damaged) {
      send_frame(port_, {FrameKind::again, sequence_, {}});
      continue;
    }
    const Frame frame = reader_.frame();
    if (frame.kind == FrameKind::open) {
      state_ = State::opening;
      sequence_ = frame.sequence;
      return false;
    }
    if (frame.kind != FrameKind::data) continue;  // an echo of our own
    if (state_ == State::open && frame.sequence == static_cast<std::uint8_t>(sequence_ + 1)) {
      sequence_ = frame.sequence;
      answer_kind_ = FrameKind::ready;
      unread_ = frame.payload;
      written_ = 0;
      return true;
    }
    answer();  // a repeat, or a frame that follows a lost one
  }
}

void Link::answer() {
  if (state_ == State::closed) {
    send_frame(port_, {FrameKind::closed, sequence_, bytes_of(refusal_)});
  } else {
    send_frame(port_, {answer_kind_, sequence_, outbox_.first(written_)});
  }
}

}  // namespace qcortex::firmware
