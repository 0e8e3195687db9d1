// The layer under Verilator, as `qcortex learn --board rtl` runs it: board FOLDER STATE_BYTES
// INPUTS
//
// Standard input brings the state, and then requests. Each is a 32-bit count of patches, and their
// samples. The answer is the 64-bit count of cycles so far and, to a count of 0, the state.

#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <span>
#include <string>
#include <vector>

#include "Vqcortex_layer.h"

namespace {

class Layer {
 public:
  explicit Layer(std::span<std::uint8_t> state) {
    pins_.response_ready = 1;
    pins_.state_ready = 1;
    pins_.reset = 1;
    tick();
    tick();
    pins_.reset = 0;
    scan(state, true);
    cycles_ = 0;
  }

  /// Those in which it had work, and not those of reading its state.
  const std::uint64_t& cycles() const { return cycles_; }

  void present(std::span<const std::int16_t> samples) {
    pins_.sample_valid = 1;
    for (const std::int16_t sample : samples) {
      while (pins_.sample_ready == 0) tick();
      pins_.sample = sample;
      tick();
    }
    pins_.sample_valid = 0;
  }

  void read(std::span<std::uint8_t> state) {
    pins_.state_request = 1;
    while (pins_.state_valid == 0) tick();
    pins_.state_request = 0;
    const std::uint64_t worked = cycles_;
    scan(state, false);
    cycles_ = worked;
  }

 private:
  void tick() {
    pins_.clock = 0;
    pins_.eval();
    pins_.clock = 1;
    pins_.eval();
    ++cycles_;
  }

  void scan(std::span<std::uint8_t> state, bool loading) {
    for (std::uint8_t& byte : state) {
      for (int bit = 0; bit < 8; ++bit) {
        while (pins_.state_valid == 0) tick();
        pins_.state_in = loading ? byte & 1 : pins_.state_out;
        byte = static_cast<std::uint8_t>(byte >> 1 | pins_.state_out << 7);
        tick();
      }
    }
  }

  Vqcortex_layer pins_;
  std::uint64_t cycles_ = 0;
};

template <class Value>
bool receive(std::vector<Value>& values) {
  return std::fread(values.data(), sizeof(Value), values.size(), stdin) == values.size();
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 4 || chdir(argv[1]) != 0) return 2;
  std::vector<std::uint8_t> state(std::stoul(argv[2]));
  const std::size_t inputs = std::stoul(argv[3]);
  if (!receive(state)) return 1;
  Layer layer(state);

  std::vector<std::int16_t> samples;
  for (std::uint32_t patches = 0; std::fread(&patches, sizeof patches, 1, stdin) == 1;) {
    samples.resize(patches * inputs);
    if (!receive(samples)) return 1;
    layer.present(samples);
    if (patches == 0) layer.read(state);
    std::fwrite(&layer.cycles(), sizeof layer.cycles(), 1, stdout);
    if (patches == 0) std::fwrite(state.data(), 1, state.size(), stdout);
    std::fflush(stdout);
  }
}
