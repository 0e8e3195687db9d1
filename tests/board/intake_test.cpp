#include "firmware_model/intake.hpp"

#include <doctest/doctest.h>

#include <numeric>
#include <vector>

using namespace qcortex;
using namespace qcortex::firmware;

namespace {

struct BarePort final : Port {
  const char* name() const override { return "bare"; }
  void send(Bytes /*bytes*/) override {}
  Bytes receive() override { return {}; }
};

/// Notes the patches that it hears. Each costs 1 tick, and patch 4 ends a window, at 100 more.
struct Listener final : Learner {
  Settings given = default_settings(1, 1);
  Counters counted{};
  Schedule clock;
  Moments sums{};
  std::vector<int> heard;

  void present(std::span<const Patch> patches) override {
    for (const Patch patch : patches) {
      heard.push_back(*patch);
      counted.multiply_accumulates += *patch == 4 ? 101 : 1;
    }
  }
  const Settings& settings() const override { return given; }
  const Counters& counters() const override { return counted; }
  int admit(std::int16_t* /*samples*/, Use /*use*/) const override { return 0; }
  void randomise() override {}
  void set_weights(const std::int16_t* /*weights*/) override {}
  void respond(std::span<const Patch> /*patches*/, std::int32_t* /*responses*/) override {}
  Synapse synapse(int /*neuron*/, int /*input*/) const override { return {}; }
  const Schedule& schedule() const override { return clock; }
  Kind kind(int /*neuron*/) const override { return Kind::sparse; }
  const Moments& moments(int /*neuron*/) const override { return sums; }
  int output(int neuron) const override { return neuron; }
  void set_output(int /*neuron*/, int /*output*/) override {}
  std::int32_t lateral_weight(int /*neuron*/, int /*other*/) const override { return 0; }
  bool transfer(Archive& /*archive*/) override { return false; }
};

struct Run {
  Report report;
  std::vector<int> heard;
};

/// Patches 0 to 19, `period` ticks apart.
Run run(std::uint64_t period, std::size_t capacity, Overflow overflow) {
  BarePort port;
  Listener learner;
  Setup setup{};
  setup.period = period << period_fraction;
  setup.overflow = overflow;
  setup.clock = Clock::multiply_accumulates;
  std::vector<Patch> fifo(capacity);
  std::vector<std::int16_t> samples(capacity + 1);
  Intake intake(port, learner, setup, fifo, samples.data());
  for (std::int16_t patch = 0; patch < 20; ++patch) {
    *intake.vacancy() = patch;
    intake.arrive();
  }
  intake.drain();
  return {intake.report(), learner.heard};
}

std::vector<int> all_patches() {
  std::vector<int> patches(20);
  std::iota(patches.begin(), patches.end(), 0);
  return patches;
}

}  // namespace

TEST_CASE("a FIFO that spans the stall loses nothing") {
  // Patches 5 to 14 arrive in the 101 ticks for which patch 4 is held.
  const Run result = run(10, 11, Overflow::drop_newest);
  CHECK(result.heard == all_patches());
  CHECK(result.report.longest_stall == 101);
  CHECK(result.report.high_water == 11);
  CHECK(result.report.overflows == 0);
  CHECK(run(10, 10, Overflow::drop_newest).report.dropped == 1);
}

TEST_CASE("each policy drops the patches that it names") {
  const Run newest = run(10, 4, Overflow::drop_newest);
  CHECK(newest.heard == std::vector{0, 1, 2, 3, 4, 5, 6, 7, 15, 16, 17, 18, 19});
  CHECK(newest.report.dropped == 7);
  const Run oldest = run(10, 4, Overflow::drop_oldest);
  CHECK(oldest.heard == std::vector{0, 1, 2, 3, 4, 12, 13, 14, 15, 16, 17, 18, 19});
  CHECK(oldest.report.dropped == 7);
  const Run waiting = run(10, 4, Overflow::wait);
  CHECK(waiting.heard == all_patches());
  CHECK(waiting.report.dropped == 0);
  CHECK(waiting.report.overflows == 1);
}

TEST_CASE("a sender that can wait fills the FIFO and loses nothing") {
  const Run result = run(0, 3, Overflow::drop_newest);
  CHECK(result.heard == all_patches());
  CHECK(result.report.high_water == 3);
  CHECK(result.report.dropped == 0);
}
