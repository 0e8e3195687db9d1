// The core alone: two neurons learn to separate two sparse sources from a rotated mixture.

#include <array>
#include <cstdio>
#include <qcortex/engine.hpp>
#include <vector>

namespace {

/// Mostly zero, with unit variance in SampleFormat, whose 1 is 256.
int sparse_source(qcortex::Random random) {
  return random.below(4, 0) == 0 ? static_cast<int>(random.below(1775, 1)) - 887 : 0;
}

}  // namespace

int main() {
  const qcortex::Settings settings = qcortex::default_settings(2, 2);
  const qcortex::Engine engine = qcortex::q16_engine();
  std::vector<std::byte> memory(engine.memory(settings, 1));
  qcortex::Learner& learner = *engine.create(settings, memory, nullptr, nullptr);
  learner.randomise();

  for (std::uint32_t time = 0; time < settings.anneal * settings.window; ++time) {
    const int a = sparse_source(qcortex::Random(1).fork(time));
    const int b = sparse_source(qcortex::Random(2).fork(time));
    std::array samples{static_cast<std::int16_t>((3 * a - 4 * b) / 5),
                       static_cast<std::int16_t>((4 * a + 3 * b) / 5)};
    learner.admit(samples.data(), qcortex::Use::learning);
    const qcortex::Patch patch = samples.data();
    learner.present({&patch, 1});
  }

  // Up to order and sign, these are (0.6, 0.8) and (-0.8, 0.6).
  for (int neuron = 0; neuron < 2; ++neuron) {
    std::printf("%5.2f %5.2f\n", learner.synapse(neuron, 0).weight / 16384.0,
                learner.synapse(neuron, 1).weight / 16384.0);
  }
}
