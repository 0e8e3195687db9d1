#include "host_tools/studies/comparison/lockstep.hpp"

#include <doctest/doctest.h>

#include <string>

#include "host_tools/model/word_length.hpp"
#include "host_tools/studies/comparison/comparison.hpp"
#include "host_tools/studies/comparison/formats.hpp"
#include "qcortex/engine.hpp"
#include "tests/comparison/slip.hpp"

using namespace qcortex;
using namespace qcortex::host;

namespace {

constexpr int inputs = 20;

const Rows& samples() {
  static const Rows rows = laplace_mixture(inputs, 20'000, 7).samples;
  return rows;
}

/// A short run that still goes from the first floor to the last.
Settings brief(Settings settings) {
  settings.anneal = 12;
  return settings;
}

Experiment experiment_for(const Settings& settings, int kernel = 0) {
  return {view(samples()), view(samples()), patches_to_finish(settings), false, {kernel}};
}

Lockstep lockstep_of(const Settings& settings) {
  return run_lockstep(settings, experiment_for(settings), 6);
}

}  // namespace

TEST_CASE("each fixed-point gradient agrees with the reference") {
  for (int index = 0; index < objective_count; ++index) {
    for (const auto decorrelation : {Decorrelation::constraint, Decorrelation::penalty}) {
      for (const auto precision : {Precision::q16, Precision::q8}) {
        const auto objective = static_cast<Objective>(index);
        const Lockstep lockstep = lockstep_of(
            brief(default_settings(inputs, inputs, precision, objective, decorrelation)));
        const double decibels =
            lockstep.stages[lockstep_index(Stage::gradient)].accumulated.decibels();
        INFO(std::string(definition(objective).name), " ", decorrelation, " ", precision);
        CHECK(lockstep.windows.size() == 6);
        CHECK(lockstep.faulty_stages().empty());
        CHECK(decibels > (precision == Precision::q16 ? 16 : 12));
        CHECK(lockstep.signs() > (precision == Precision::q16 ? 0.95 : 0.91));
      }
    }
  }
}

TEST_CASE("few bits are never taken for a fault in the core, and any proposal can run") {
  const Random random(3);
  for (std::uint32_t trial = 0; trial < 200; ++trial) {
    const Random choice = random.fork(trial);
    Settings settings = default_settings(inputs, inputs, static_cast<Precision>(choice.below(2, 0)),
                                         static_cast<Objective>(choice.below(objective_count, 1)),
                                         static_cast<Decorrelation>(choice.below(2, 2)));
    settings.window = 200;
    settings.reversal = static_cast<Reversal>(choice.below(3, 3));
    WordLengths wanted;
    for (std::uint32_t signal = 0; signal < wanted.size(); ++signal) {
      const std::uint32_t most = quantities[signal].name == "traces" ? 32 : 16;
      if (choice.below(2, 10 + signal) == 0) continue;
      wanted[signal].bits = 2 + choice.below(most - 1, 20 + signal);
      wanted[signal].rounding = static_cast<Rounding>(choice.below(3, 30 + signal));
    }
    settings.formats = with_word_lengths(settings, wanted);
    if (find_fault(settings) != nullptr) continue;
    INFO(format_options(settings.formats), " ", std::string(definition(settings.objective).name),
         " ", settings.decorrelation);
    const Lockstep lockstep = lockstep_of(brief(settings));
    CHECK(lockstep.faulty_stages().empty());
    settings.formats = propose_formats(lockstep.ranges, settings);
    CHECK(find_fault(settings) == nullptr);
  }
}

TEST_CASE("lockstep catches a wrong shift in the core, and names its stage") {
  const auto compared = [](Precision precision, Slip wrong) {
    const Settings settings = brief(default_settings(inputs, inputs, precision));
    chosen_slip = wrong;
    Comparison comparison =
        compare({settings}, experiment_for(settings, kernel_count() - 1),
                {.judge = {.seeds = 1, .mixture = false}, .curve_steps = 1, .try_proposal = false});
    chosen_slip = Slip::none;
    return comparison;
  };
  for (const auto precision : {Precision::q16, Precision::q8}) {
    CHECK(compared(precision, Slip::none).verdict.checks[0].result == Result::passed);
    for (const auto& [wrong, stage] : {std::pair{Slip::response, "responses"},
                                       {Slip::radial_part, "tangents"},
                                       {Slip::playback, "gradients"},
                                       {Slip::step, "steps"},
                                       {Slip::settling, "weights"}}) {
      const std::string expected = stage;
      INFO(expected, ": if the core has changed, see that CMakeLists.txt still finds it");
      const Comparison comparison = compared(precision, wrong);
      CHECK_FALSE(comparison.verdict.passed());
      CHECK(comparison.causes == std::vector<std::string_view>{stage});
    }
  }
}

TEST_CASE("a range counts what its format cannot hold") {
  Range range{.format = {4, 2}};  // 0.25 to 1.75
  range.add(Matrix{{0, 0.1, -0.13, 0.3, 1.8, -1.9, 40}});
  CHECK(range.count == 7);
  CHECK(range.underflowed == 1);
  CHECK(range.saturated == 2);
  CHECK(range.peak == 40);
  CHECK(range.octaves[0 - Range::lowest_octave] == 2);
  CHECK(range.octave_at(0.5) == -2);
  CHECK(range.octave_at(1) == 5);
}
