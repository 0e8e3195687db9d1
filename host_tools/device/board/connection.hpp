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
  explicit Connection(std::string name, Clock::duration byte_time = {})
      : byte_time_(byte_time), name_(std::move(name)) {}

  /// Makes this one end of a new pair of sockets, and returns the other, for the caller to close.
  int make_pair();

  int file_ = -1;  ///< closed with the connection
  Clock::duration byte_time_;

 private:
  /// Why the other end may have gone, if that is known.
  virtual std::string last_words() { return {}; }
  /// The bytes that a call of read or write moved. Throws if the other end has gone.
  std::size_t moved(std::ptrdiff_t result);

  std::string name_;
  Clock::time_point deadline_;
  std::vector<std::uint8_t> unsent_;
  std::vector<std::uint8_t> received_ = std::vector<std::uint8_t>(1 << 15);
};

/// A serial device, set to raw 8N1, which nothing else may hold. Without `baud`, it tries the
/// rates of the boards' images in turn.
std::unique_ptr<Connection> open_serial(const std::string& device, std::optional<int> baud);

/// The input and output of a program, which ends with the connection. Throws std::system_error if
/// it cannot start.
std::unique_ptr<Connection> start_program(std::string name, const std::vector<std::string>& words);

/// The firmware in a thread of this program.
std::unique_ptr<Connection> start_local_firmware();

/// An emulated Cortex-M's clocks advance by exactly 2^6 ns with each instruction.
inline constexpr int instruction_shift = 6;
inline constexpr double emulated_instruction_seconds = 1e-9 * (1 << instruction_shift);

/// The board's image beside this program, built or installed. Refuses a missing one.
std::string find_image(const std::string& board);

/// Runs `image` under QEMU, which ends with the connection or with this program.
std::unique_ptr<Connection> start_emulator(const std::string& board, const std::string& image);

}  // namespace qcortex::host
