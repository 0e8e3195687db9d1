// A BBC micro:bit v1 (nRF51822) at 16 MHz. The UART goes to its USB bridge, at 115,200 baud, 8N1.

#include <cstdint>

#include "firmware_model/boards/cortex_m/backlog.hpp"
#include "firmware_model/boards/cortex_m/cortex_port.hpp"
#include "firmware_model/boards/cortex_m/registers.hpp"
#include "firmware_model/mapped_flash.hpp"

namespace qcortex::board {
namespace {

constexpr std::uintptr_t start_crystal = 0x40000000;
constexpr std::uint32_t send_pin = 24, receive_pin = 25;

namespace gpio {
constexpr std::uintptr_t outset = 0x50000508, dirset = 0x50000518, pin_cnf = 0x50000700;
}  // namespace gpio

namespace uart {
constexpr std::uintptr_t startrx = 0x40002000, starttx = startrx + 0x008;
constexpr std::uintptr_t rxdrdy = startrx + 0x108, txdrdy = startrx + 0x11c;
constexpr std::uintptr_t intenset = startrx + 0x304, enable = startrx + 0x500;
constexpr std::uintptr_t pseltxd = startrx + 0x50c, pselrxd = startrx + 0x514;
constexpr std::uintptr_t rxd = startrx + 0x518, txd = startrx + 0x51c, baudrate = startrx + 0x524;
constexpr std::uint32_t baud_115200 = 0x01d7e000, enabled = 4, on_rxdrdy = 1 << 2;
constexpr int interrupt = 2;
}  // namespace uart

namespace timer {
constexpr std::uintptr_t start = 0x40008000, clear = start + 0x00c, capture = start + 0x040;
constexpr std::uintptr_t bitmode = start + 0x508, prescaler = start + 0x510, cc = start + 0x540;
constexpr std::uint32_t bits_32 = 3;
}  // namespace timer

namespace nvmc {
constexpr std::uintptr_t ready = 0x4001e400, config = 0x4001e504, erasepage = 0x4001e508;
constexpr std::uint32_t reading = 0, writing = 1, erasing = 2, page_size = 1024;
}  // namespace nvmc

void await(std::uintptr_t flag) {
  while (word_at(flag) == 0) {
  }
}

/// Three frames, which cover the USB bridge's latency and a batch of learning.
Backlog<896> received;

void on_uart() {
  while (word_at(uart::rxdrdy) != 0) {
    word_at(uart::rxdrdy) = 0;  // first, since reading may bring the next byte's event
    received.put(word_at(uart::rxd));
  }
}

[[gnu::section(".vectors.interrupts"), gnu::used]]  //
constexpr InterruptTable<uart::interrupt>
    interrupts(on_uart);

class PagedFlash final : public firmware::MappedFlash {
 public:
  PagedFlash() : MappedFlash(slot_region()) {}

  void erase(int slot) override {
    const firmware::Bytes bytes = contents(slot);
    for (std::size_t offset = 0; offset < bytes.size(); offset += nvmc::page_size) {
      switch_to(nvmc::erasing);
      word_at(nvmc::erasepage) = reinterpret_cast<std::uintptr_t>(&bytes[offset]);
    }
    switch_to(nvmc::reading);
  }

  void write(int slot, std::size_t offset, std::uint32_t word) override {
    switch_to(nvmc::writing);
    MappedFlash::write(slot, offset, word);
    switch_to(nvmc::reading);
  }

 private:
  static void switch_to(std::uint32_t mode) {
    await(nvmc::ready);
    word_at(nvmc::config) = mode;
  }
};

class MicrobitPort final : public CortexPort {
 public:
  MicrobitPort() {
    word_at(start_crystal) = 1;
    word_at(gpio::outset) = 1 << send_pin;
    word_at(gpio::dirset) = 1 << send_pin;
    word_at(gpio::pin_cnf + 4 * receive_pin) = 0;  // a connected input
    word_at(uart::pseltxd) = send_pin;
    word_at(uart::pselrxd) = receive_pin;
    word_at(uart::baudrate) = uart::baud_115200;
    word_at(uart::enable) = uart::enabled;
    word_at(uart::intenset) = uart::on_rxdrdy;
    word_at(uart::startrx) = 1;
    word_at(uart::starttx) = 1;
    enable_interrupt(uart::interrupt);
    word_at(timer::bitmode) = timer::bits_32;
    word_at(timer::prescaler) = 0;
    word_at(timer::start) = 1;
  }

  const char* name() const override { return "microbit"; }
  std::uint32_t clock_hz() const override { return 16'000'000; }
  firmware::Flash* flash() override { return &flash_; }

  // This chip has no SysTick.
  void start_stopwatch() override { word_at(timer::clear) = 1; }
  std::uint64_t stop_stopwatch() override {
    word_at(timer::capture) = 1;
    return word_at(timer::cc);
  }

  void send(firmware::Bytes bytes) override {
    for (const std::uint8_t byte : bytes) {
      word_at(uart::txdrdy) = 0;
      word_at(uart::txd) = byte;
      await(uart::txdrdy);
    }
  }

  firmware::Bytes receive() override { return received.take(); }
  std::uint32_t backlog() const override { return received.capacity; }

 private:
  PagedFlash flash_;
};

}  // namespace

firmware::Port& open_port() {
  static MicrobitPort port;
  return port;
}

}  // namespace qcortex::board
