#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "firmware_model/protocol/messages.hpp"
#include "host_tools/device/board/connection.hpp"

namespace qcortex::host {

/// The host's end of a session: bytes that arrive once, in order and undamaged, or an error.
class HostLink {
 public:
  using Seconds = std::chrono::duration<double>;

  /// Opens a session. The device has `timeout` to answer each frame.
  HostLink(std::unique_ptr<Connection> connection, Seconds timeout);

  const firmware::Greeting& greeting() const { return greeting_; }
  const std::string& name() const { return connection_->name(); }

  void write(const void* data, std::size_t size);
  /// Returns once the device has dealt with all that was written.
  void flush();
  void read(void* data, std::size_t size);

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
  /// Sends what waits as one frame, as often as it takes, and keeps the answer's payload.
  void exchange(firmware::FrameKind kind);
  /// False if the frame should be sent again.
  bool await(firmware::FrameKind answer);

  std::unique_ptr<Connection> connection_;
  Connection::Clock::duration timeout_;
  std::vector<std::uint8_t> buffer_;
  firmware::FrameReader reader_;
  firmware::Greeting greeting_{};
  std::vector<std::uint8_t> unsent_;
  firmware::Bytes unread_;
  std::uint8_t sequence_ = 0;
  std::uint64_t frames_ = 0;
  std::uint64_t retransmissions_ = 0;
};

}  // namespace qcortex::host
