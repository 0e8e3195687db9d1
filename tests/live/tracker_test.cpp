#include <doctest/doctest.h>

#include <algorithm>
#include <cstring>
#include <string>
#include <vector>

#include "qcortex/crc.hpp"
#include "qcortex/engine.hpp"
#include "qcortex/live.hpp"
#include "qcortex/random.hpp"

namespace {

using namespace qcortex;
using Values = std::vector<std::int32_t>;

/// Sparse sources, each also heard on the next channel.
Values mixture(int channels, int samples) {
  Values rows(std::size_t{1} * channels * samples, 500);
  const Random noise(channels);
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const auto source =
        (static_cast<std::int32_t>(noise.at(2 * k)) >> 20) >> noise.below(5, 2 * k + 1);
    rows[k] += source;
    rows[k - k % channels + (k + 1) % channels] += source / 2;
  }
  return rows;
}

/// Stretches of the values that come nearest to overflowing.
Values extremes(int channels, int samples) {
  Values rows = mixture(channels, samples);
  const Random noise(1);
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const std::size_t sample = k / channels;
    const std::int32_t choices[] = {
        rows[k],
        INT32_MIN,
        sample % 2 == 0 ? INT32_MIN : INT32_MAX,
        noise.at(k) % 2 == 0 ? INT32_MIN : INT32_MAX,
        0,
        rows[k] % 2,
        k % channels == 0 ? static_cast<std::int32_t>(noise.at(k)) : rows[k]};
    rows[k] = choices[noise.below(7, sample / 700)];
  }
  return rows;
}

struct Rig {
  explicit Rig(int count, int kernel = 0) : channels(count) {
    const auto size = static_cast<std::uint16_t>(count);
    const LiveEngine engine = live_engine(kernel);
    // Exactly as much as it asks for, at an odd address.
    memory.resize(engine.memory({size, size, 0}) + 1);
    tracker = engine.create({size, size, 0}, std::span(memory).subspan(1));
  }

  void present(const Values& rows) const { tracker->present(rows.data(), rows.size() / channels); }

  std::string state() const {
    std::string bytes(checkpoint_size(*tracker), '\0');
    MemoryWriter writer(bytes.data(), bytes.size());
    REQUIRE(save_checkpoint(*tracker, writer));
    return bytes;
  }

  qcortex_tracker* handle() const { return reinterpret_cast<qcortex_tracker*>(tracker); }

  int channels;
  std::vector<std::byte> memory;
  Tracker* tracker;
};

void check_limits(const qcortex_matrix& matrix) {
  for (int row = 0; row < matrix.rows; ++row) {
    std::int64_t sum = 0;
    for (int i = 0; i < matrix.columns; ++i)
      sum += std::abs(std::int64_t{matrix.entries[row * matrix.columns + i]});
    CHECK(sum < std::int64_t{1} << 31);
    CHECK(std::abs(matrix.offsets[row]) <= (std::int64_t{1} << 62));
    CHECK((matrix.shifts[row] >= 1 && matrix.shifts[row] <= QCORTEX_MAX_MATRIX_SHIFT));
  }
}

TEST_CASE("any kernel and any chunking give the same bits, also on extreme values") {
  for (const int channels : {1, 2, 7, 8, 16, 17, 33, 128}) {
    const int samples = channels < 20 ? 30'000 : 5000;
    const Values rows = extremes(channels, samples);
    const Rig whole(channels);
    whole.present(rows);
    for (int kernel = 0; kernel < kernel_count(); ++kernel) {
      const Rig cut(channels, kernel);
      for (int first = 0; first < samples;) {
        const int count = std::min<int>(Random(kernel).below(300, first) + 1, samples - first);
        cut.tracker->present(&rows[std::size_t{1} * first * channels], count);
        first += count;
        check_limits(cut.tracker->filters().filters);
        check_limits(cut.tracker->filters().patterns);
      }
      CHECK(cut.state() == whole.state());
    }
  }
}

TEST_CASE("it learns again after extreme values") {
  const Rig fresh(4);
  const Rig abused(4);
  abused.present(extremes(4, 50'000));
  const Values rows = mixture(4, 200'000);
  for (const Rig* rig : {&fresh, &abused}) {
    rig->present(rows);
    CHECK(rig->tracker->report().state == QCORTEX_LOCKED);
    // Each source alone must move just one neuron.
    for (int source = 0; source < 4; ++source) {
      Values quiet(4, 500), loud = quiet, before(4), after(4);
      loud[source] += 2000;
      loud[(source + 1) % 4] += 1000;
      qcortex_live_separate(rig->handle(), quiet.data(), before.data());
      qcortex_live_separate(rig->handle(), loud.data(), after.data());
      for (int n = 0; n < 4; ++n) after[n] = std::abs(after[n] - before[n]);
      std::ranges::sort(after);
      CHECK(after[3] > 20 * after[2]);
    }
  }
}

TEST_CASE("the filters that an interrupt holds outlast the next update") {
  const Rig rig(8);
  rig.present(mixture(8, 320));
  const qcortex_matrix& held = qcortex_live_latest(rig.handle())->filters;
  const Values before(held.entries, held.entries + 64);
  rig.present(mixture(8, 63));
  CHECK(Values(held.entries, held.entries + 64) == before);
  const std::int32_t* latest = qcortex_live_latest(rig.handle())->filters.entries;
  CHECK(Values(latest, latest + 64) != before);
}

TEST_CASE("cleaning a sample silences those sources, and leaves the others") {
  const Rig rig(8);
  rig.present(mixture(8, 20'000));
  Values raw{9000, -4000, 700, 3000, -8000, 100, 2500, -600}, before(8), after(8), scratch(8);
  qcortex_live_separate(rig.handle(), raw.data(), before.data());
  const std::uint16_t without[] = {5, 2};
  qcortex_live_clean(rig.handle(), without, 2, raw.data(), scratch.data());
  qcortex_live_separate(rig.handle(), raw.data(), after.data());
  before[2] = before[5] = 0;
  for (int n = 0; n < 8; ++n)
    CHECK(std::abs(after[n] - before[n]) < (1 << QCORTEX_LIVE_FRACTION) / 50);
}

TEST_CASE("the constant is enough memory, and less than is asked for is refused") {
  for (int channels = 1; channels <= QCORTEX_LIVE_MAX_CHANNELS; ++channels) {
    CHECK(qcortex_live_memory_to_create(channels) <= QCORTEX_LIVE_MEMORY(channels));
  }
  std::vector<std::byte> memory(qcortex_live_memory_to_create(8));
  qcortex_tracker* tracker = nullptr;
  CHECK(qcortex_live_create(&tracker, 8, 0, memory.data(), memory.size()) == QCORTEX_OK);
  CHECK(qcortex_live_create(&tracker, 8, 0, memory.data(), memory.size() - 1) ==
        QCORTEX_SMALL_MEMORY);
  CHECK(tracker == nullptr);
  for (const int channels : {-1, 0, 129, 65'544}) {
    CHECK(qcortex_live_memory_to_create(channels) == 0);
    CHECK(qcortex_live_create(&tracker, channels, 0, memory.data(), memory.size()) ==
          QCORTEX_UNSUITED);
  }
}

TEST_CASE("a state loads whole, or is refused") {
  const Rig rig(3);
  const Values rows = extremes(3, 3000);
  rig.present(mixture(3, 5001));
  const std::string state = rig.state();
  std::vector<std::byte> memory(qcortex_live_memory_to_load(state.data(), state.size()));
  qcortex_tracker* loaded = nullptr;
  const auto load = [&](const std::string& bytes) {
    return qcortex_live_load(&loaded, bytes.data(), bytes.size(), memory.data(), memory.size());
  };

  REQUIRE(load(state) == QCORTEX_OK);
  qcortex_live_learn(loaded, rows.data(), 3000);
  rig.present(rows);
  std::string saved;
  const auto append = [](void* to, const void* bytes, std::size_t size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(bytes), size);
    return 1;
  };
  CHECK(qcortex_live_save(loaded, append, &saved) == QCORTEX_OK);
  CHECK(saved == rig.state());
  CHECK(saved.size() == qcortex_live_state_size(loaded));
  CHECK(load(state.substr(0, state.size() - 1)) == QCORTEX_DAMAGED);

  constexpr std::size_t settings_bytes = 20;
  for (std::size_t place = 0; place < state.size() - 4; ++place) {
    std::string changed = state;
    changed[place] = static_cast<char>(changed[place] ^ 0x50);
    CHECK(load(changed) == (place / 4 == 1 ? QCORTEX_TOO_NEW : QCORTEX_DAMAGED));
    CHECK(loaded == nullptr);
    // Under a matching CRC, what is not refused must be safe to run.
    const std::uint32_t crc =
        crc32(&changed[settings_bytes], changed.size() - settings_bytes - 4, 0);
    std::memcpy(&changed[changed.size() - 4], &crc, 4);
    if (load(changed) == QCORTEX_OK) qcortex_live_learn(loaded, rows.data(), 200);
  }
}

}  // namespace
