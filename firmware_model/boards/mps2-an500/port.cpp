// The port that docs/porting.md walks through: a Cortex-M7 at 25 MHz, with a CMSDK UART.

#include <cstdint>

#include "firmware_model/boards/cortex_m/cortex_port.hpp"
#include "firmware_model/boards/cortex_m/registers.hpp"
#include "firmware_model/mapped_flash.hpp"

namespace qcortex::board {
namespace {

namespace uart {
constexpr std::uintptr_t data = 0x40004000, state = data + 4, control = data + 8;
constexpr std::uintptr_t clear = data + 12, divider = data + 16;
constexpr std::uint32_t sending = 1, receiving = 2, receive_interrupt = 8;
constexpr int interrupt = 0;
}  // namespace uart

class An500Port final : public CortexPort {
 public:
  An500Port() {
    word_at(uart::divider) = clock_hz() / 921'600;
    word_at(uart::control) = uart::sending | uart::receiving | uart::receive_interrupt;
  }

  const char* name() const override { return "mps2-an500"; }
  std::uint32_t clock_hz() const override { return 25'000'000; }
  firmware::Flash* flash() override { return &flash_; }

  void send(firmware::Bytes bytes) override {
    for (const std::uint8_t byte : bytes) {
      while ((word_at(uart::state) & uart::sending) != 0) {
      }
      word_at(uart::data) = byte;
    }
  }

  firmware::Bytes receive() override {
    while ((word_at(uart::state) & uart::receiving) == 0) await_interrupt(uart::interrupt);
    word_at(uart::clear) = uart::receiving;
    byte_ = word_at(uart::data);
    return firmware::bytes_of(byte_);
  }

 private:
  firmware::MappedFlash flash_{slot_region()};
  std::uint8_t byte_ = 0;
};

}  // namespace

firmware::Port& open_port() {
  static An500Port port;
  return port;
}

}  // namespace qcortex::board
