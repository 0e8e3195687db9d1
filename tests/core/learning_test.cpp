#include <doctest/doctest.h>

#include <cmath>

#include "tests/core/rig.hpp"

using namespace qcortex;
using namespace qcortex::test;

namespace {

Settings quick_settings(int inputs, Precision precision = Precision::q16,
                        Objective objective = Objective::cauchy,
                        Decorrelation decorrelation = Decorrelation::constraint) {
  Settings settings = default_settings(inputs, inputs, precision, objective, decorrelation);
  settings.window = 500;
  settings.anneal = 60;
  return settings;
}

/// Steps and weights of one synapse whose gradient takes the signs +, +, +, -, +.
std::vector<std::pair<double, double>> follow_synapse(Reversal reversal) {
  Settings settings =
      default_settings(2, 1, Precision::q16, Objective::abs, Decorrelation::penalty);
  settings.window = 1;
  settings.reversal = reversal;
  settings.first_step = ratio(1, 10);
  settings.first_floor = settings.last_floor = 0;
  settings.ceiling = ratio(1, 2);
  Rig rig(settings);
  const Samples start{16384, 0};
  rig->set_weights(start.data());
  std::vector<std::pair<double, double>> history;
  for (const int direction : {1, 1, 1, -1, 1}) {
    // The response is positive, so the gradient of -|a| is minus the patch.
    rig.learn({{4096, static_cast<std::int16_t>(-1024 * direction)}});
    const Synapse synapse = rig->synapse(0, 1);
    history.emplace_back(synapse.step / 16384.0, synapse.weight / 16384.0);
  }
  return history;
}

}  // namespace

TEST_CASE("RPROP adapts a step in the update that sees the sign") {
  const auto check = [](Reversal reversal, std::vector<std::pair<double, double>> expected) {
    const auto history = follow_synapse(reversal);
    for (std::size_t i = 0; i < expected.size(); ++i) {
      CAPTURE(i);
      CHECK(std::abs(history[i].first - expected[i].first) < 2e-4);
      CHECK(std::abs(history[i].second - expected[i].second) < 4e-4);
    }
  };
  check(Reversal::move, {{0.1, 0.1}, {0.12, 0.22}, {0.144, 0.364}, {0.072, 0.292}, {0.036, 0.328}});
  check(Reversal::rest, {{0.1, 0.1}, {0.12, 0.22}, {0.144, 0.364}, {0.072, 0.364}, {0.072, 0.436}});
  check(Reversal::undo, {{0.1, 0.1}, {0.12, 0.22}, {0.144, 0.364}, {0.072, 0.22}, {0.072, 0.292}});
}

TEST_CASE("random weights start orthonormal") {
  for (const int inputs : {1, 2, 8, 99, 200}) {
    CAPTURE(inputs);
    CHECK(Rig(default_settings(inputs, inputs)).misfit() <= 1);
  }
}

TEST_CASE("the even objectives find sparse sources, at both precisions") {
  const Stream stream = sparse_stream(8, 50000, 1);
  for (const Objective objective : {Objective::cauchy, Objective::abs, Objective::exp,
                                    Objective::kurtosis, Objective::squares}) {
    for (const Precision precision : {Precision::q16, Precision::q8}) {
      CAPTURE(objective);
      CAPTURE(precision);
      Rig rig(quick_settings(8, precision, objective));
      rig.learn(stream);
      CHECK(rig.sources_found() == 8);
      CHECK(rig.misfit() <= 5);
    }
  }
}

TEST_CASE("fewer neurons than inputs each find a source") {
  Settings settings = quick_settings(12);
  settings.neurons = 5;
  Rig rig(settings);
  rig.learn(sparse_stream(12, 50000, 2));
  CHECK(rig.sources_found() == 5);
}

TEST_CASE("neurons turn to sub-Gaussian sources") {
  Stream stream = sparse_stream(6, 150000, 3);
  for (std::size_t p = 0; p < stream.size(); ++p) {
    for (int i = 0; i < 3; ++i) {
      stream[p][i] = static_cast<std::int16_t>(Random(i).fork(9).below(887, p) - 443);
    }
  }
  Rig rig(default_settings(6, 6));
  rig.learn(stream);
  CHECK(rig.sources_found() == 6);
  int polarities = 0;
  for (int n = 0; n < 6; ++n) polarities += rig->polarity(n);
  CHECK(polarities == 0);
}

TEST_CASE("many sub-Gaussian sources are found, though their mixtures look Gaussian") {
  Stream stream(120000, Samples(20));
  for (std::size_t p = 0; p < stream.size(); ++p) {
    for (int i = 0; i < 20; ++i) {
      stream[p][i] = static_cast<std::int16_t>(Random(4).fork(i).below(887, p) - 443);
    }
  }
  Rig rig(default_settings(20, 20));
  rig.learn(stream);
  rig.learn(stream);
  CHECK(rig.sources_found() == 20);
}

TEST_CASE("frozen input changes nothing, at the start or later, and learning goes on") {
  const Stream live = sparse_stream(8, 50000, 4);
  for (const Samples& frozen : {Samples(8, 0), live[5]}) {
    Rig undisturbed(quick_settings(8));
    undisturbed.learn(live);
    Rig rig(quick_settings(8));
    rig.learn(Stream(15000, frozen));
    rig.learn({live.begin(), live.begin() + 5000});
    const Samples learned = rig.weights();
    rig.learn(Stream(15000, frozen));
    CHECK(rig.weights() == learned);
    rig.learn({live.begin() + 5000, live.end()});
    CHECK(rig->counters().still_windows == 60);
    CHECK(rig->counters().updates == undisturbed->counters().updates);
    CHECK(rig.sources_found() == 8);
  }
}

TEST_CASE("two patches that flicker do not wreck the weights") {
  const Stream live = sparse_stream(24, 60000, 5);
  Stream flicker;
  for (int p = 0; p < 15000; ++p) flicker.push_back(live[p % 2]);
  Rig rig(quick_settings(24));
  rig.learn(flicker);
  CHECK(rig.misfit() < 100);
  rig.learn(live);
  CHECK(rig.sources_found() == 24);
}

TEST_CASE("full-scale samples saturate with their sign, and are counted") {
  for (const Precision precision : {Precision::q16, Precision::q8}) {
    Rig rig(default_settings(4, 4, precision));
    Samples patch{INT16_MIN, INT16_MAX, 0, 0};
    CHECK(rig->admit(patch.data(), Use::learning) == 2);
    CHECK(patch[0] < 0);
    CHECK(std::abs(patch[0] + patch[1]) <= 1);
  }
}

TEST_CASE("no accumulator wraps in a window of full-scale values of one sign") {
  for (const int inputs : {1, 4, max_inputs}) {
    for (const Objective objective : {Objective::abs, Objective::kurtosis}) {
      for (int kernel = 0; kernel < kernel_count(); ++kernel) {
        CAPTURE(inputs);
        Settings settings = default_settings(inputs, 1, Precision::q16, objective);
        settings.contrast_limit = unlimited_contrast;
        settings.window = max_window;
        Rig rig(settings, engine_for(settings, kernel));
        // As long as weights can be, and all along the patch.
        const Samples aligned(inputs, static_cast<std::int16_t>(28300 / std::sqrt(inputs)));
        rig->set_weights(aligned.data());
        std::int32_t before = 0;
        for (int part = 0; part < 4; ++part) {
          rig.learn(Stream(500, Samples(inputs, INT16_MIN)));
          const std::int32_t trace = rig->synapse(0, 0).trace;
          const std::int32_t size = objective == Objective::abs ? -trace : trace;
          REQUIRE((size > before || size == INT32_MAX));
          before = size;
        }
        CHECK(rig->counters().saturations.responses == 2000);
        CHECK((before == INT32_MAX) == (rig->counters().saturations.traces > 0));
      }
    }
  }
}

TEST_CASE("wild streams and steps leave every engine sound") {
  for (std::uint32_t trial = 0; trial < 24; ++trial) {
    CAPTURE(trial);
    Settings settings = quick_settings(17, static_cast<Precision>(trial / 6 % 2),
                                       static_cast<Objective>(trial % objective_count),
                                       static_cast<Decorrelation>(trial / 12));
    settings.window = 64;
    settings.contrast_limit = unlimited_contrast;
    settings.first_step = settings.ceiling = ratio(1, 2);
    Stream stream(1000, Samples(17));
    for (std::size_t p = 0; p < stream.size(); ++p) {
      for (int i = 0; i < 17; ++i) {
        stream[p][i] = Random(trial).fork(p / 40).below(2, i) == 0 ? INT16_MIN : INT16_MAX;
      }
    }
    Rig rig(settings);
    rig.learn(stream);
    const auto saved = rig.state();  // loading checks every invariant
    MemoryReader reader(saved.data(), saved.size());
    REQUIRE(load_settings(reader, settings) == CheckpointStatus::ok);
    CHECK(load_state(reader, *rig) == CheckpointStatus::ok);
  }
}

TEST_CASE("unsound settings and too little memory are refused") {
  Settings settings = default_settings(8, 8);
  std::vector<std::byte> memory(q16_engine().memory(settings, 1));
  CHECK(q16_engine().create(settings, std::span(memory).subspan(1), nullptr, nullptr) == nullptr);
  CHECK(q8_engine().create(settings, memory, nullptr, nullptr) == nullptr);
  settings.neurons = 9;
  CHECK(find_fault(settings) != nullptr);
  CHECK(q16_engine().create(settings, memory, nullptr, nullptr) == nullptr);
  for (int inputs = 1; inputs <= max_inputs; ++inputs) {
    REQUIRE(find_fault(default_settings(inputs, inputs)) == nullptr);
  }
}
