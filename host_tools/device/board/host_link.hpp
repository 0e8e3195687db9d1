#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "firmware_model/protocol/messages.hpp"
#include "host_tools/device/board/connection.hpp"

namespace qcortex::host {

/// A device's name for something, safe to print.
std::string text_of(const firmware::Name& name);

/// The host's end of a session: bytes that arrive once, in order and undamaged, or an error.
class HostLink {
 public:
  using Seconds = std::chrono::duration<double>;

  /// Opens a session. The device has `timeout` to answer each frame.
  HostLink(std::unique_ptr<Connection> connection, Seconds timeout);

  const firmware::Greeting& greeting() const { return greeting_; }
  const std::string& name() const { return connection_->name(); }

  void write(const void* data, std::size_t size);
  void write_bytes(std::string_view bytes) { write(bytes.data(), bytes.size()); }
  /// Sends what was written as soon as the device has room, and waits for no answer.
  void send();
  /// Returns once the device has dealt with all that was written.
  void flush();
  void read(void* data, std::size_t size);
  /// Reads the rest of a reply, and asks for many of its frames at once. The device keeps only its
  /// last answer, so this is false if the line lost another: make the request again, and `read`.
  bool read_quickly(void* data, std::size_t size);

  template <class Value>
  void write(const Value& value) {
    write(&value, sizeof value);
  }

  template <class Value>
  Value read() {
    Value value{};
    read(&value, sizeof value);
    return value;
  }

  std::uint64_t frames() const { return frames_; }
  std::uint64_t retransmissions() const { return retransmissions_; }

 private:
  /// A frame that the device has not answered yet.
  struct Pending {
    std::vector<std::uint8_t> bytes;  ///< as they cross the line
    std::uint8_t sequence;
  };

  /// Makes what was written one pending frame.
  void queue(firmware::FrameKind kind);
  /// Sends the pending frames for which the device has room.
  void transmit();
  /// Waits until the oldest frame is answered, and repeats it as often as that takes.
  void await_oldest();
  /// False if the oldest frame should be sent again.
  bool take_answer();
  bool opening() const { return greeting_.payload == 0; }

  std::unique_ptr<Connection> connection_;
  Connection::Clock::duration timeout_;
  std::vector<std::uint8_t> buffer_;
  firmware::FrameReader reader_;
  firmware::Greeting greeting_{};
  std::size_t backlog_ = 0;  ///< how many bytes may follow the oldest frame on the line
  std::vector<std::uint8_t> unsent_;
  std::deque<Pending> pending_;
  std::size_t on_line_ = 0;  ///< how many of them have been sent
  std::vector<std::uint8_t> unread_;
  bool missed_answer_ = false;
  std::uint8_t sequence_ = 0;
  std::uint64_t frames_ = 0;
  std::uint64_t retransmissions_ = 0;
};

}  // namespace qcortex::host
