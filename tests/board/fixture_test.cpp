#include <doctest/doctest.h>

#include <cstring>
#include <filesystem>
#include <vector>

#include "firmware_model/flash_slots.hpp"
#include "firmware_model/mapped_flash.hpp"
#include "host_tools/io/files/mapped_file.hpp"
#include "host_tools/model/host_learner.hpp"

using namespace qcortex;

TEST_CASE("a device's flash of each released version holds the model beside it") {
  int versions = 0;
  for (const auto& folder : std::filesystem::directory_iterator("tests/fixtures")) {
    if (!folder.path().filename().string().starts_with("v")) continue;
    const host::MappedFile image(folder.path() / "flash.bin");
    std::vector<std::uint32_t> words(image.bytes().size() / 4);
    std::memcpy(words.data(), image.bytes().data(), image.bytes().size());
    const auto stored = firmware::stored_checkpoint(firmware::MappedFlash(words));
    const host::HostLearner learner(std::string(stored.begin(), stored.end()));
    CHECK(learner.checkpoint() == host::load_model(folder.path() / "q16.npz").state);
    CHECK(learner->counters().patches > 0);
    ++versions;
  }
  CHECK(versions >= 3);
}
