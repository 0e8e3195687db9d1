#include <doctest/doctest.h>
#include <string>

#include "tests/core/rig.hpp"
#include "tests/embedding/from_c.h"

using namespace qcortex;
using namespace qcortex::test;

namespace {

Samples end_to_end(const Stream& stream) {
  Samples all;
  for (const Samples& patch : stream) all.insert(all.end(), patch.begin(), patch.end());
  return all;
}

std::vector<std::uint8_t> state_of(qcortex_learner* learner) {
  std::vector<std::uint8_t> bytes(qcortex_state_size(learner));
  REQUIRE(save_to_memory(learner, bytes.data(), bytes.size()) == QCORTEX_OK);
  return bytes;
}

}  // namespace

TEST_CASE("C learns, saves, loads and encodes with the bits of C++") {
  const Stream stream = sparse_stream(C_INPUTS, 2501, 1);
  for (const qcortex_engine* engine : {&qcortex_q16, &qcortex_q8, &qcortex_general}) {
    const bool bytes = engine == &qcortex_q8;
    Settings settings =
        default_settings(C_INPUTS, C_NEURONS, bytes ? Precision::q8 : Precision::q16);
    settings.seed = C_SEED;
    Rig rig(settings);
    rig.learn(stream);

    qcortex_learner* learner =
        learn_in_two_halves(engine, end_to_end(stream).data(), stream.size());
    REQUIRE(learner != nullptr);
    CHECK(state_of(learner) == rig.state());
    CHECK(qcortex_read_counters(learner).patches == stream.size());
    CHECK(qcortex_read_counters(learner).updates == stream.size() / settings.window);
    CHECK(qcortex_inputs(learner) == C_INPUTS);
    CHECK(qcortex_neurons(learner) == C_NEURONS);

    std::vector<std::int32_t> responses(stream.size() * C_NEURONS);
    Samples samples = end_to_end(stream);
    CHECK(qcortex_encode(learner, samples.data(), stream.size(), responses.data()) == 0);
    const double unit = 1.0 / (1 << qcortex_response_fraction(learner));
    for (std::size_t at = 0; at < responses.size(); ++at) {
      double expected = 0;
      for (int i = 0; i < C_INPUTS; ++i) {
        expected +=
            qcortex_weight(learner, at % C_NEURONS, i) / 16384.0 * stream[at / C_NEURONS][i] / 256;
      }
      REQUIRE(std::abs(responses[at] * unit - expected) <= (bytes ? 0.09 : 0));
    }
  }
}

TEST_CASE("C can choose every setting") {
  const Stream stream = sparse_stream(C_INPUTS, 700, 1);
  Settings settings = default_settings(C_INPUTS, C_NEURONS, Precision::q8, Objective::abs);
  qcortex_settings chosen =
      qcortex_default_settings(C_INPUTS, C_NEURONS, QCORTEX_Q8, QCORTEX_ABS, QCORTEX_CONSTRAINT);
  chosen.seed = settings.seed = 5;
  chosen.window = settings.window = 50;
  chosen.anneal = settings.anneal = 6;
  chosen.fine = settings.fine = 2;
  chosen.rows = settings.rows = 700;
  chosen.reversal = QCORTEX_UNDO;
  settings.reversal = Reversal::undo;
  chosen.growth = QCORTEX_CONSTANT(1.3);
  settings.growth = ratio(13, 10);
  chosen.weight = {12, 11, QCORTEX_STOCHASTIC};
  settings.formats.weight = {12, 11, Rounding::stochastic};
  Rig rig(settings);
  rig.learn(stream);

  std::vector<std::uint8_t> memory(qcortex_memory_for(&qcortex_general, &chosen));
  qcortex_learner* learner = nullptr;
  const auto create = [&](const qcortex_engine& engine, const qcortex_settings& given) {
    return qcortex_create_with(&learner, &engine, &given, memory.data(), memory.size());
  };
  CHECK(create(qcortex_q8, chosen) == QCORTEX_UNSUITED);
  REQUIRE(create(qcortex_general, chosen) == QCORTEX_OK);
  const auto fresh = state_of(learner);
  qcortex_learn(learner, end_to_end(stream).data(), stream.size());
  CHECK(state_of(learner) == rig.state());
  REQUIRE(create(qcortex_general, qcortex_read_settings(learner)) == QCORTEX_OK);
  CHECK(state_of(learner) == fresh);

  CHECK(qcortex_settings_fault(&chosen) == nullptr);
  chosen.inputs += 1 << 16;
  CHECK(std::string(qcortex_settings_fault(&chosen)).starts_with("inputs"));
  CHECK(create(qcortex_general, qcortex_default_settings(4, 4, 0, 256, 0)) == QCORTEX_UNSUITED);
  CHECK(std::string(qcortex_kernel()) == q16_engine().kernel);
}

TEST_CASE("a frozen matrix rounds down and saturates, and no input wraps it") {
  const std::int32_t entries[] = {INT32_MAX - 4, 1, 1, 1, 1, -3, 0, 0, 0, 2};
  const std::int64_t offsets[] = {-(std::int64_t{1} << 62), 1};
  const std::uint8_t shifts[] = {31, 1};
  const qcortex_matrix matrix{2, 5, entries, offsets, shifts};
  for (const std::int32_t value : {INT32_MIN, -7, 0, 6, INT32_MAX}) {
    const std::int32_t in[] = {value, value, value, value, value / 2};
    std::int32_t out[2];
    qcortex_apply(&matrix, in, out);
    for (int row = 0; row < 2; ++row) {
      std::int64_t sum = offsets[row];
      for (int i = 0; i < 5; ++i) sum += std::int64_t{entries[5 * row + i]} * in[i];
      CHECK(out[row] == std::clamp<std::int64_t>(sum >> shifts[row], INT32_MIN, INT32_MAX));
    }
  }
}

TEST_CASE("C is told why a learner could not be made") {
  std::vector<std::uint8_t> memory(qcortex_memory_to_create(&qcortex_q16, 4, 4));
  qcortex_learner* learner = nullptr;
  const auto create = [&](int inputs, int neurons, std::size_t size) {
    return qcortex_create(&learner, &qcortex_q16, inputs, neurons, 1, memory.data(), size);
  };
  for (const int inputs : {-1, 0, 3, 1025, 65540}) {
    CHECK(create(inputs, 4, memory.size()) == QCORTEX_UNSUITED);
    CHECK(qcortex_memory_to_create(&qcortex_q16, inputs, 4) == 0);
  }
  CHECK(create(4, 4, memory.size() - 1) == QCORTEX_SMALL_MEMORY);
  REQUIRE(create(4, 4, memory.size()) == QCORTEX_OK);

  auto state = state_of(learner);
  CHECK(save_to_memory(learner, state.data(), state.size() - 1) == QCORTEX_WRITE_FAILED);
  CHECK(qcortex_memory_to_load(&qcortex_q16, state.data(), state.size()) == memory.size());
  const auto load = [&](const qcortex_engine& engine, std::size_t size) {
    const qcortex_status status =
        qcortex_load(&learner, &engine, state.data(), size, memory.data(), memory.size());
    CHECK((learner != nullptr) == (status == QCORTEX_OK));
    return status;
  };
  CHECK(load(qcortex_q16, state.size()) == QCORTEX_OK);
  CHECK(load(qcortex_q16, state.size() - 1) == QCORTEX_DAMAGED);
  CHECK(load(qcortex_q16, 5) == QCORTEX_DAMAGED);
  CHECK(load(qcortex_q8, state.size()) == QCORTEX_UNSUITED);
  ++state[4];  // the version
  CHECK(load(qcortex_q16, state.size()) == QCORTEX_TOO_NEW);
}

TEST_CASE("QCORTEX_MEMORY is enough for every kernel") {
  for (const int inputs : {1, 2, 17, 64, 65, 99, 400, 1024}) {
    for (const int neurons : {1, inputs}) {
      for (int kernel = 0; kernel < kernel_count(); ++kernel) {
        for (const Precision precision : {Precision::q16, Precision::q8}) {
          const Settings settings = default_settings(inputs, neurons, precision);
          CHECK(engine_for(settings, kernel).memory(settings, 1) <=
                QCORTEX_MEMORY(inputs, neurons));
        }
      }
    }
  }
}
