// Succeeds if each neuron finds one of the sparse inputs. The same source runs on bare metal.

#include <array>
#include <cstddef>
#include <cstdint>
#include <qcortex/engine.hpp>
#include <qcortex/random.hpp>

#ifndef __linux__
#include "firmware_model/boards/cortex_m/semihosting.hpp"
#endif

namespace {

constexpr int inputs = 4;
std::array<std::byte, 1 << 16> memory;

bool learns() {
  const qcortex::Settings settings = qcortex::default_settings(inputs, inputs);
  qcortex::Learner* learner = qcortex::q16_engine().create(settings, memory, nullptr, nullptr);
  if (learner == nullptr) return false;
  learner->randomise();

  const qcortex::Random random(1);
  for (std::uint32_t draw = 0; draw < 1'000'000;) {
    std::int16_t samples[inputs];
    for (std::int16_t& sample : samples) {
      const int level = static_cast<int>(random.below(2001, draw++)) - 1000;
      sample = static_cast<std::int16_t>(random.below(5, draw++) == 0 ? level : level / 16);
    }
    learner->admit(samples, qcortex::Use::learning);
    const qcortex::Patch patch = samples;
    learner->present({&patch, 1});
  }

  constexpr int nearly_one = 16056;  // 0.98
  int found = 0;
  for (int neuron = 0; neuron < inputs; ++neuron) {
    for (int input = 0; input < inputs; ++input) {
      const int weight = learner->synapse(neuron, input).weight;
      found += weight > nearly_one || weight < -nearly_one;
    }
  }
  return found == inputs;
}

}  // namespace

int main() {
  const int status = learns() ? 0 : 1;
#ifndef __linux__
  qcortex::board::semihosting::exit(status);
#endif
  return status;
}
