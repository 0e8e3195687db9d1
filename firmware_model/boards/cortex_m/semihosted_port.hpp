#pragma once

#include <cstdint>

#include "firmware_model/boards/cortex_m/cortex_port.hpp"
#include "firmware_model/boards/cortex_m/semihosting.hpp"
#include "firmware_model/mapped_flash.hpp"

namespace qcortex::board {

/// A board whose frames pass through the console of an emulator or a debugger, far faster than
/// through an emulated UART. RAM stands in for its flash.
class SemihostedPort final : public CortexPort {
 public:
  SemihostedPort(const char* name, std::uint32_t clock_hz) : name_(name), clock_hz_(clock_hz) {}

  const char* name() const override { return name_; }
  std::uint32_t clock_hz() const override { return clock_hz_; }
  firmware::Flash* flash() override { return &flash_; }

  void send(firmware::Bytes bytes) override {
    transfer(Operation::write, output_, bytes.data(), bytes.size());
  }

  firmware::Bytes receive() override {
    return {buffer_, transfer(Operation::read, input_, buffer_, sizeof buffer_)};
  }

 private:
  using Operation = semihosting::Operation;
  enum class Mode : std::uint32_t { read = 1, write = 5 };

  static std::int32_t open_console(Mode mode) {
    const struct {
      const char* name;
      Mode mode;
      std::size_t length;
    } arguments{":tt", mode, 3};
    return semihosting::call(Operation::open, &arguments);
  }

  /// Returns how many bytes were moved.
  static std::size_t transfer(Operation operation, std::int32_t file, const void* data,
                              std::size_t size) {
    const struct {
      std::int32_t file;
      const void* data;
      std::size_t size;
    } arguments{file, data, size};
    return size - semihosting::call(operation, &arguments);
  }

  const char* name_;
  std::uint32_t clock_hz_;
  std::int32_t input_ = open_console(Mode::read);
  std::int32_t output_ = open_console(Mode::write);
  firmware::MappedFlash flash_{slot_region()};
  std::uint8_t buffer_[4096]{};
};

}  // namespace qcortex::board
