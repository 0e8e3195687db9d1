// An STM32F405 at 168 MHz. USART1 sends on PB6 and receives on PB7, at 921,600 baud, 8N1.
// Its other pins, PA9 and PA10, are wired to USB or an LED on the common boards.

#include <cstdint>

#include "firmware_model/boards/cortex_m/backlog.hpp"
#include "firmware_model/boards/cortex_m/cortex_port.hpp"
#include "firmware_model/boards/cortex_m/registers.hpp"
#include "firmware_model/mapped_flash.hpp"

namespace qcortex::board {
namespace {

constexpr std::uint32_t processor_hz = 168'000'000;
constexpr std::uint32_t apb2_hz = processor_hz / 2;
constexpr std::uint32_t baud = 921'600;

namespace rcc {
constexpr std::uintptr_t cr = 0x40023800, pllcfgr = cr + 0x04, cfgr = cr + 0x08;
constexpr std::uintptr_t ahb1enr = cr + 0x30, apb1enr = cr + 0x40, apb2enr = cr + 0x44;
constexpr std::uint32_t pllon = 1 << 24, pllrdy = 1 << 25, gpioben = 1 << 1, tim2en = 1 << 0,
                        usart1en = 1 << 4;
}  // namespace rcc

namespace gpiob {
constexpr std::uintptr_t moder = 0x40020400, pupdr = moder + 0x0c, afrl = moder + 0x20;
}  // namespace gpiob

namespace tim2 {
constexpr std::uintptr_t cr1 = 0x40000000, cnt = cr1 + 0x24, arr = cr1 + 0x2c;
constexpr std::uint32_t cen = 1 << 0;
constexpr std::uint32_t cycles_per_count = 2;  // timers run at twice APB1's quarter speed
}  // namespace tim2

namespace dbgmcu {
constexpr std::uintptr_t cr = 0xe0042004;
constexpr std::uint32_t dbg_sleep = 1 << 0;
}  // namespace dbgmcu

namespace usart {
constexpr std::uintptr_t sr = 0x40011000, dr = sr + 0x04, brr = sr + 0x08, cr1 = sr + 0x0c;
constexpr std::uint32_t ore = 1 << 3, rxne = 1 << 5, txe = 1 << 7;
constexpr std::uint32_t re = 1 << 2, te = 1 << 3, rxneie = 1 << 5, ue = 1 << 13;
constexpr int interrupt = 37;
}  // namespace usart

namespace fpec {
constexpr std::uintptr_t acr = 0x40023c00, keyr = acr + 0x04, sr = acr + 0x0c, cr = acr + 0x10;
constexpr std::uint32_t prften = 1 << 8, icen = 1 << 9, errors = 0xf2, bsy = 1 << 16;
constexpr std::uint32_t pg = 1 << 0, ser = 1 << 1, by_words = 2 << 8, strt = 1 << 16;
constexpr std::uint32_t lock = 1U << 31;
}  // namespace fpec

/// From the internal 16 MHz oscillator, so that the image runs whatever crystal is fitted.
void start_clock() {
  // Five wait states. The data cache stays off: it would hide what is written to the slots.
  word_at(fpec::acr) = 5 | fpec::prften | fpec::icen;
  // 16 MHz / M 8 x N 168 / P 2, and Q 7. The reserved bits keep their values.
  word_at(rcc::pllcfgr) = (word_at(rcc::pllcfgr) & 0xf0bc8000) | 8 | 168 << 6 | 7 << 24;
  set_bits(rcc::cr, rcc::pllon);
  while ((word_at(rcc::cr) & (rcc::pllon | rcc::pllrdy)) == rcc::pllon) {
  }
  word_at(rcc::cfgr) = 0b101 << 10 | 0b100 << 13;  // APB1 / 4, APB2 / 2
  set_bits(rcc::cfgr, 0b10);                       // run from the PLL
}

/// 30 ms of the line, which covers a USB adapter's latency and a batch of learning.
Backlog<2800> received;

void on_usart() {
  // Reading the status and then the data also clears an overrun.
  while ((word_at(usart::sr) & (usart::rxne | usart::ore)) != 0) received.put(word_at(usart::dr));
}

[[gnu::section(".vectors.interrupts"), gnu::used]]  //
constexpr InterruptTable<usart::interrupt>
    interrupts(on_usart);

void start_peripherals() {
  set_bits(dbgmcu::cr, dbgmcu::dbg_sleep);  // so that a debug probe can reach a sleeping board
  set_bits(rcc::ahb1enr, rcc::gpioben);
  set_bits(rcc::apb1enr, rcc::tim2en);
  set_bits(rcc::apb2enr, rcc::usart1en);
  asm volatile("dsb" ::: "memory");  // their clocks take two cycles to start
  word_at(tim2::arr) = UINT32_MAX;
  word_at(tim2::cr1) = tim2::cen;
  set_bits(gpiob::afrl, 7 << 24 | 7 << 28);  // PB6 and PB7 take function 7
  set_bits(gpiob::pupdr, 0b01 << 14);        // PB7 idles high with nothing attached
  set_bits(gpiob::moder, 0b10 << 12 | 0b10 << 14);
  word_at(usart::brr) = (apb2_hz + baud / 2) / baud;
  word_at(usart::cr1) = usart::ue | usart::te | usart::re | usart::rxneie;
  enable_interrupt(usart::interrupt);
}

class SectorFlash final : public firmware::MappedFlash {
 public:
  SectorFlash() : MappedFlash(slot_region()) {}

  void erase(int slot) override {
    constexpr int first_sector = 10;
    // An erase stalls all code in flash, SysTick's handler too, for many of its laps.
    CortexPort::pause_stopwatch();
    const std::uint32_t before = word_at(tim2::cnt);
    unlock(fpec::ser | (first_sector + slot) << 3);
    set_bits(fpec::cr, fpec::strt);
    finish();
    CortexPort::resume_stopwatch(std::uint64_t{word_at(tim2::cnt) - before} *
                                 tim2::cycles_per_count);
  }

  void write(int slot, std::size_t offset, std::uint32_t word) override {
    unlock(fpec::pg);
    MappedFlash::write(slot, offset, word);
    finish();
  }

 private:
  static void unlock(std::uint32_t operation) {
    word_at(fpec::keyr) = 0x45670123;
    word_at(fpec::keyr) = 0xcdef89ab;
    word_at(fpec::sr) = fpec::errors;
    word_at(fpec::cr) = operation | fpec::by_words;
  }

  static void finish() {
    asm volatile("dsb" ::: "memory");
    while ((word_at(fpec::sr) & fpec::bsy) != 0) {
    }
    word_at(fpec::cr) = fpec::lock;
  }
};

class Stm32Port final : public CortexPort {
 public:
  Stm32Port() {
    start_clock();
    start_peripherals();
  }

  const char* name() const override { return "netduinoplus2"; }
  std::uint32_t clock_hz() const override { return processor_hz; }
  firmware::Flash* flash() override { return &flash_; }

  void send(firmware::Bytes bytes) override {
    for (const std::uint8_t byte : bytes) {
      while ((word_at(usart::sr) & usart::txe) == 0) {
      }
      word_at(usart::dr) = byte;
    }
  }

  firmware::Bytes receive() override { return received.take(); }
  std::uint32_t backlog() const override { return received.capacity; }

 private:
  SectorFlash flash_;
};

}  // namespace

firmware::Port& open_port() {
  static Stm32Port port;
  return port;
}

}  // namespace qcortex::board
