#include <doctest/doctest.h>

#include <climits>
#include <string>
#include <vector>

#include "firmware_model/flash_slots.hpp"
#include "host_tools/model/host_learner.hpp"
#include "qcortex/random.hpp"

using namespace qcortex;
using namespace qcortex::firmware;
using qcortex::host::HostLearner;

namespace {

/// NOR flash whose power fails after `power` steps. A step erases or writes one word, and the
/// step that meets the cut changes only some of its bits.
struct FailingFlash final : Flash {
  std::vector<std::uint32_t> slots[2];
  long power = LONG_MAX;

  explicit FailingFlash(std::size_t bytes) {
    for (auto& slot : slots) slot.assign(bytes / 4, UINT32_MAX);
  }

  std::uint32_t bits_reached() {
    --power;
    return power >= 0 ? UINT32_MAX : power == -1 ? mix(++steps) : 0;
  }

  Bytes contents(int slot) const override {
    return {reinterpret_cast<const std::uint8_t*>(slots[slot].data()), 4 * slots[slot].size()};
  }
  void erase(int slot) override {
    for (std::uint32_t& word : slots[slot]) word |= bits_reached();
  }
  void write(int slot, std::size_t offset, std::uint32_t word) override {
    slots[slot].at(offset / 4) &= word | ~bits_reached();
  }

  static inline std::uint32_t steps = 0;
};

HostLearner learner(std::uint32_t seed) {
  Settings settings = default_settings(5, 3);
  settings.seed = seed;
  return HostLearner(settings);
}

std::string stored(const Flash& flash) {
  const Bytes bytes = stored_checkpoint(flash);
  return {bytes.begin(), bytes.end()};
}

}  // namespace

TEST_CASE("a power cut at any write leaves the old checkpoint or the new one") {
  const HostLearner later = learner(9);
  FailingFlash before(slot_bytes(*later));
  std::string old_state;
  for (std::uint32_t generation = 1; generation <= 4; ++generation) {
    const HostLearner fresh = learner(generation);
    const std::string new_state = fresh.checkpoint();
    long cuts = 0;
    for (bool cut = true; cut; ++cuts) {
      FailingFlash flash = before;
      flash.power = cuts;
      const bool kept = store_checkpoint(flash, *fresh);
      cut = flash.power < 0;
      CHECK(stored(flash) == (kept ? new_state : old_state));
      CHECK((kept || cut));

      // Nor does a second cut lose what the first one left, and storing then works again.
      const std::string survivor = stored(flash);
      flash.power = cuts / 2;
      store_checkpoint(flash, *later);
      CHECK(stored(flash) == survivor);
      flash.power = LONG_MAX;
      CHECK(store_checkpoint(flash, *later));
      CHECK(stored(flash) == later.checkpoint());
    }
    CHECK(cuts == 2 * before.slots[0].size() + 1);
    REQUIRE(store_checkpoint(before, *fresh));
    old_state = new_state;
  }
}

TEST_CASE("a bit that decays in the newest slot brings back the one before") {
  const HostLearner first = learner(1);
  FailingFlash flash(slot_bytes(*first));
  REQUIRE(store_checkpoint(flash, *first));
  REQUIRE(store_checkpoint(flash, *learner(2)));
  for (std::uint32_t& word : flash.slots[1]) {
    word ^= 0x100;
    CHECK(stored(flash) == first.checkpoint());
    word ^= 0x100;
  }
}

TEST_CASE("a checkpoint that does not fit is not written") {
  const HostLearner one = learner(1);
  FailingFlash flash(slot_bytes(*one) - 4);
  CHECK_FALSE(store_checkpoint(flash, *one));
  CHECK(flash.power == LONG_MAX);
}
