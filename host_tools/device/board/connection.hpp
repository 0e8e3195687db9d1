#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "firmware_model/protocol/frame.hpp"

namespace qcortex::host {

/// The host's end of a line to a device: an open file that never blocks past a deadline.
class Connection : public firmware::Line {
 public:
  using Clock = std::chrono::steady_clock;

  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  virtual ~Connection();

  /// For messages, such as "the board on /dev/ttyUSB0".
  const std::string& name() const { return name_; }
  /// How long `bytes` take to cross.
  Clock::duration crossing_time(std::size_t bytes) const { return byte_time_ * bytes; }

  /// Queues bytes, which leave during `push` or `receive`. Neither end can then block the other.
  void send(firmware::Bytes bytes) override;
  /// Writes what the file takes without waiting.
  void push();
  /// Nothing if the deadline passes first. Throws if the other end has gone.
  firmware::Bytes receive() override;
  void set_deadline(Clock::time_point deadline) { deadline_ = deadline; }
  /// After silence from a device that has yet to answer: tries another rate, if there is one.
  virtual void try_next_rate() {}

 protected:
  explicit Connection(std::string name, Clock::duration byte_time = {});

  /// Takes over an open file.
  void adopt(int file) { file_ = file; }
  /// Makes this one end of a new pair of sockets, and returns the other, for the caller to close.
  int make_pair();
  void set_byte_time(Clock::duration time) { byte_time_ = time; }
  int file() const { return file_; }

 private:
  /// Why the other end may have gone, if that is known.
  virtual std::string last_words() { return {}; }
  /// The bytes that a call of read or write moved. Throws if the other end has gone.
  std::size_t moved(std::ptrdiff_t result);

  std::string name_;
  Clock::duration byte_time_;
  int file_ = -1;
  Clock::time_point deadline_;
  std::vector<std::uint8_t> unsent_;
  std::vector<std::uint8_t> received_;
};

/// A serial device, set to raw 8N1, which nothing else may hold. Without `baud`, it tries the
/// rates of the boards' images in turn.
std::unique_ptr<Connection> open_serial(const std::string& device, std::optional<int> baud);

/// The firmware in a thread of this program.
std::unique_ptr<Connection> start_local_firmware();

}  // namespace qcortex::host
