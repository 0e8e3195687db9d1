#include <doctest/doctest.h>

#include "host_tools/io/files/mapped_file.hpp"
#include "host_tools/io/files/npz.hpp"
#include "host_tools/io/files/output_check.hpp"
#include "host_tools/support/error.hpp"
#include "tests/support/scratch_folder.hpp"

using namespace qcortex::host;
using doctest::Contains;

TEST_CASE("an output replaces the old file only on commit, and leaves nothing else") {
  const ScratchFolder folder;
  write_file(folder / "out", "old");
  OutputFile(folder / "out").write("abandoned");
  CHECK(MappedFile(folder / "out").bytes() == "old");
  write_file(folder / "out", "new", Sync::yes);
  CHECK(MappedFile(folder / "out").bytes() == "new");
  CHECK(folder.count() == 1);
}

TEST_CASE("an output keeps a link and the old file's permissions") {
  namespace fs = std::filesystem;
  const ScratchFolder folder;
  write_file(folder / "real", "old");
  fs::permissions(folder / "real", fs::perms::owner_all);
  fs::create_symlink("real", folder / "link");
  write_file(folder / "link", "new");
  CHECK(MappedFile(folder / "real").bytes() == "new");
  CHECK((fs::status(folder / "real").permissions() == fs::perms::owner_all));
  CHECK_THROWS_WITH_AS(check_output(folder / "link", {folder / "real"}),
                       Contains("would overwrite"), Error);
}

TEST_CASE("a full disk is named as the cause") {
  CHECK_THROWS_WITH_AS(write_file("/dev/full", "x"), Contains("No space left"), Error);
}

TEST_CASE("an archive gives back what was put in, and refuses truncation and changed data") {
  const Matrix weights = Matrix::Random(3, 5);
  Npz archive;
  archive.put_matrix("weights", weights);
  archive.put_integer("count", INT64_MAX);
  archive.put_text("label", "na\u00efve");
  std::string bytes = archive.serialize();

  const Npz loaded = Npz::parse(bytes, "a.npz");
  CHECK((loaded.matrix("weights") == weights));
  CHECK(loaded.integer("count") == INT64_MAX);
  CHECK(loaded.text("label") == "na\u00efve");
  CHECK_THROWS_WITH_AS(loaded.vector("steps"), Contains("no array named 'steps'"), Error);

  for (std::size_t size = 0; size + 22 < bytes.size(); size += 7) {
    CHECK_THROWS_AS(Npz::parse(bytes.substr(0, size), "a.npz"), Error);
  }
  bytes[bytes.find(bytes_of(std::span(weights.data(), 1)))] ^= 1;
  CHECK_THROWS_WITH_AS(Npz::parse(bytes, "a.npz"), Contains("checksum"), Error);
}
