// The port for an emulator: three files in its working folder, through semihosting.

#include "port.h"

#include <cstdint>
#include <string_view>

#include "firmware_model/boards/cortex_m/semihosting.hpp"

namespace {

namespace semihosting = qcortex::board::semihosting;
using semihosting::Operation;
using namespace std::string_view_literals;

constexpr std::uint32_t read_binary = 1;
constexpr std::uint32_t write_binary = 5;

std::int32_t patches, codes, state;

std::int32_t open(std::string_view name, std::uint32_t mode) {
  const std::uintptr_t request[] = {reinterpret_cast<std::uintptr_t>(name.data()), mode,
                                    name.size()};
  const std::int32_t file = semihosting::call(Operation::open, request);
  if (file < 0) {
    semihosting::print("cannot open ");
    semihosting::print(name.data());
    semihosting::print("\n");
    port_stop(1);
  }
  return file;
}

bool transfer(Operation operation, std::int32_t file, const void* bytes, std::size_t size) {
  const std::uintptr_t request[] = {static_cast<std::uintptr_t>(file),
                                    reinterpret_cast<std::uintptr_t>(bytes), size};
  return semihosting::call(operation, request) == 0;
}

}  // namespace

void port_start() {
  patches = open("patches.raw"sv, read_binary);
  codes = open("codes.raw"sv, write_binary);
  state = open("state.raw"sv, write_binary);
}

int port_read_patch(void* raw, size_t size) {
  return transfer(Operation::read, patches, raw, size);
}

void port_send_codes(const void* responses, size_t size) {
  if (!transfer(Operation::write, codes, responses, size)) port_stop(1);
}

int port_write_state(void* /*context*/, const void* bytes, size_t size) {
  return transfer(Operation::write, state, bytes, size);
}

void port_stop(int status) {
  for (;;) semihosting::exit(status);
}
