#include <doctest/doctest.h>

#include "host_tools/io/files/mapped_file.hpp"
#include "host_tools/io/files/output_file.hpp"
#include "host_tools/io/readers/inputs.hpp"
#include "host_tools/io/writers/row_writer.hpp"
#include "tests/support/scratch_folder.hpp"

using namespace qcortex::host;

namespace {

void save(const std::string& path, const Rows& rows) {
  const auto writer = open_row_writer(
      path, {.name = "", .columns = static_cast<int>(rows.cols()), .sample_rate = 8000});
  writer->write(view(rows));
  writer->commit();
}

}  // namespace

TEST_CASE("the built-in photographs are the files of data/photographs") {
  const ImageSource built_in = built_in_photographs();
  const ImageSource on_disk = open_inputs({"data/photographs"}).images;
  REQUIRE(built_in.size() == on_disk.size());
  CHECK(built_in_credits() == MappedFile("data/photographs/CREDITS.md").bytes());
  for (std::size_t i = 0; i < built_in.size(); ++i) {
    CHECK(on_disk[i].name.ends_with(built_in[i].name));
    CHECK((built_in[i].read(0)().value_or(Image{}).pixels ==
           on_disk[i].read(0)().value_or(Image{}).pixels));
  }
}

TEST_CASE("files of any format join into one sequence, from any row and in any step") {
  const ScratchFolder folder;
  const Rows all = Rows::Random(40, 3);
  const std::vector paths{folder / "a.npy", folder / "b.csv", folder / "c.wav", folder / "d.npy"};
  for (int i = 0; i < 4; ++i) save(paths[i], all.middleRows(10 * i, 10));
  const auto signals = open_inputs(paths).signals;
  for (const int step : {1, 7, 10, 1000}) {
    for (const int first : {35, 0, 10, 19, 12, 40, 20}) {
      signals->seek(first);
      for (int row = first; row < 40; row += step) {
        const RowsView got = signals->next(step);
        REQUIRE(got.rows() == std::min(step, 40 - row));
        CHECK((got == all.middleRows(row, got.rows())));
      }
      CHECK(signals->next(step).rows() == 0);
    }
  }
}

TEST_CASE("a long table can be read from any row, forwards and backwards") {
  const ScratchFolder folder;
  const Rows all = Rows::Random(1500, 2);
  save(folder / "a.csv", all);
  const auto signals = open_inputs({folder / "a.csv"}).signals;
  for (const int row : {1400, 256, 255, 1024, 0, 1499, 700}) {
    signals->seek(row);
    CHECK((signals->next(1) == all.row(row)));
  }
}

TEST_CASE("plain float32 rows are not copied") {
  const ScratchFolder folder;
  save(folder / "a.npy", Rows::Random(20, 4));
  const auto signals = open_inputs({folder / "a.npy"}).signals;
  const float* first = signals->next(5).data();
  CHECK(signals->next(5).data() == first + 20);
}

TEST_CASE("exact rows keep a small signal on a large offset, and float rows stay finite") {
  const ScratchFolder folder;
  write_file(folder / "a.csv", "1000000000.25,-1e300\n");
  const auto signals = open_inputs({folder / "a.csv"}).signals;
  CHECK(signals->next_exact(1)(0, 0) == 1000000000.25);
  signals->seek(0);
  CHECK(signals->next(1)(0, 1) == -std::numeric_limits<float>::max());
}

TEST_CASE("a column's name is written as text, never as a formula") {
  const ScratchFolder folder;
  open_row_writer(folder / "a.csv",
                  {.name = "", .columns = 3, .column_names = {"=1+1", "a,\"b\"", "Fz"}})
      ->commit();
  CHECK(MappedFile(folder / "a.csv").bytes() == "'=1+1,\"a,\"\"b\"\"\",Fz\n");
}
