#include <doctest/doctest.h>

#include "tests/core/rig.hpp"

using namespace qcortex;
using namespace qcortex::test;

namespace {

/// Seeded settings that between them reach every objective, precision and rounding.
Settings drawn_settings(std::uint32_t trial, int inputs) {
  const Random random = Random(7).fork(trial);
  const auto objective = static_cast<Objective>(trial % objective_count);
  const bool penalty = random.below(4, 0) == 0;
  const int neurons =
      1 + static_cast<int>(random.below(std::min(inputs, 40) + (penalty ? 9 : 0), 1));
  Settings settings =
      default_settings(inputs, neurons, static_cast<Precision>(random.below(2, 2)), objective,
                       penalty ? Decorrelation::penalty : Decorrelation::constraint);
  settings.seed = trial;
  settings.window = 70 + random.below(200, 3);
  settings.reversal = static_cast<Reversal>(random.below(3, 4));
  if (random.below(3, 5) == 0) {
    Formats& f = settings.formats;
    const auto rounding = static_cast<Rounding>(random.below(3, 6));
    f.input.rounding = f.drive.rounding = rounding;
    f.response = {7, 3, rounding};
    f.trace = {14, static_cast<std::int8_t>(f.trace.fraction - random.below(4, 7)), rounding};
    f.weight = {10, 9, rounding};
    f.step = {7, 10, rounding};
  }
  return settings;
}

}  // namespace

TEST_CASE("kernels, shares, chunks and policies all give the same bits") {
  std::uint32_t trial = 0;
  for (const int inputs : {1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 99, 129}) {
    for (int repeat = 0; repeat < 6; ++repeat, ++trial) {
      CAPTURE(trial);
      const Settings settings = drawn_settings(trial, inputs);
      const Stream stream =
          sparse_stream(inputs, 3 * static_cast<int>(settings.window) + 21, trial);
      Rig plain(settings, general_engine(kernel_count() - 1));
      plain.learn(stream);
      for (int kernel = 0; kernel < kernel_count(); ++kernel) {
        CAPTURE(kernel);
        Rig other(settings, engine_for(settings, kernel), 1 << (trial + kernel) % 3);
        other.learn(stream, 1 + Random(trial).below(300, kernel));
        REQUIRE(other.state() == plain.state());
      }
    }
  }
}

TEST_CASE("bytes give the same bits from the faintest patches to full scale") {
  std::uint32_t trial = 0;
  for (const int inputs : {2, 6, 40, 99, 300}) {
    for (const int gain : {1, 2, 3, 5, 12}) {
      ++trial;
      CAPTURE(trial);
      Settings settings = default_settings(inputs, std::min(inputs, 7), Precision::q8);
      settings.window = 200;
      settings.contrast_limit = unlimited_contrast;
      if (trial % 2 == 0) {
        settings.formats.drive = {8, 6};
        settings.formats.trace.fraction = 10;
      }
      Stream stream = sparse_stream(inputs, 650, trial);
      for (Samples& patch : stream) {
        for (std::int16_t& value : patch) value = saturate(value * gain, INT16_MAX);
      }
      Rig plain(settings, general_engine(kernel_count() - 1));
      plain.learn(stream);
      for (int kernel = 0; kernel < kernel_count(); ++kernel) {
        Rig other(settings, q8_engine(kernel));
        other.learn(stream, 200);
        REQUIRE(other.state() == plain.state());
      }
    }
  }
}

TEST_CASE("every kernel's responses are the exact products") {
  for (const int inputs : {1, 15, 16, 17, 99}) {
    for (int kernel = 0; kernel < kernel_count(); ++kernel) {
      Rig rig(default_settings(inputs, inputs), q16_engine(kernel), 2);
      const Stream stream = sparse_stream(inputs, 150, 1);
      std::vector<Patch> patches;
      std::vector<std::int32_t> expected;
      const Samples weights = rig.weights();
      for (const Samples& patch : stream) {
        patches.push_back(patch.data());
        for (int n = 0; n < inputs; ++n) {
          std::int32_t& sum = expected.emplace_back();
          for (int i = 0; i < inputs; ++i) sum += weights[n * inputs + i] * patch[i];
        }
      }
      std::vector<std::int32_t> responses(expected.size());
      rig->respond(patches, responses.data());
      REQUIRE(responses == expected);
    }
  }
}

TEST_CASE("a saved and loaded learner goes on with the same bits") {
  for (std::uint32_t trial = 0; trial < 24; ++trial) {
    CAPTURE(trial);
    const Settings settings = drawn_settings(trial, 12);
    const int window = static_cast<int>(settings.window);
    const Stream stream = sparse_stream(12, 20 * window, trial);
    const auto cut = stream.begin() + 10 * window + (trial % 2 == 0 ? 0 : 33);
    Rig unbroken(settings);
    unbroken.learn(stream);
    Rig before(settings);
    before.learn({stream.begin(), cut});

    const auto saved = before.state();
    MemoryReader reader(saved.data(), saved.size());
    Settings loaded{};
    REQUIRE(load_settings(reader, loaded) == CheckpointStatus::ok);
    Rig after(loaded);
    REQUIRE(load_state(reader, *after) == CheckpointStatus::ok);
    after.learn({cut, stream.end()});
    REQUIRE(after.state() == unbroken.state());
  }
}

TEST_CASE("a checkpoint with any byte changed, or cut short, is refused") {
  const Settings settings = default_settings(3, 3);
  Rig rig(settings);
  const auto sound = rig.state();
  const auto loads = [&](const std::vector<std::uint8_t>& bytes, std::size_t size) {
    MemoryReader reader(bytes.data(), size);
    Settings loaded{};
    return load_settings(reader, loaded) == CheckpointStatus::ok &&
           load_state(reader, *rig) == CheckpointStatus::ok;
  };
  for (std::size_t at = 0; at < sound.size(); ++at) {
    auto damaged = sound;
    damaged[at] ^= 0x10;
    REQUIRE_FALSE(loads(damaged, damaged.size()));
    REQUIRE_FALSE(loads(sound, at));
  }
  CHECK(loads(sound, sound.size()));
}
