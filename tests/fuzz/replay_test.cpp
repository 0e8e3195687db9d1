#include <doctest/doctest.h>

#include <filesystem>

#include "host_tools/io/files/mapped_file.hpp"
#include "tests/fuzz/targets.hpp"

using namespace qcortex::host;

TEST_CASE("each input in tests/fuzz/cases/TARGET is refused with a cause") {
  for (const auto& entry : std::filesystem::recursive_directory_iterator("tests/fuzz/cases")) {
    if (entry.is_directory()) continue;
    const std::string path = entry.path();
    CAPTURE(path);
    CHECK_FALSE(read_as(entry.path().parent_path().filename(), MappedFile(path).bytes()).empty());
  }
}
