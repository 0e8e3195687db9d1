#include <doctest/doctest.h>

#include <cmath>
#include <numbers>

#include "host_tools/numerics/sources/marks.hpp"

using namespace qcortex::host;
using Eigen::Index;

namespace {

auto measure_in_blocks(auto meter, const Rows& rows, Index block) {
  for (Index first = 0; first < rows.rows(); first += block) {
    meter.add(RowsView(rows.row(first).data(), std::min(block, rows.rows() - first), rows.cols()));
  }
  return meter.finish();
}

}  // namespace

TEST_CASE("a sine and a pulse train are measured rightly, however the stream is cut") {
  for (const double rate : {128, 500, 2048}) {
    const auto count = static_cast<Index>(25 * rate);
    const Rows rows = Rows::NullaryExpr(count, 2, [&](Index row, Index column) {
      const double time = static_cast<double>(row) / rate;
      return static_cast<float>(column == 0
                                    ? 1000 + 2 * std::sin(2 * std::numbers::pi * 11 * time)
                                    : std::exp(-std::pow((std::fmod(time, 0.8) - 0.4) / 0.02, 2)));
    });
    for (const Index block : {Index{37}, count}) {
      const SourceMeasures found{measure_in_blocks(CumulantMeter(2), rows, block), rate,
                                 measure_in_blocks(SpectrumMeter(2, rate), rows, block),
                                 measure_in_blocks(BeatMeter(2, rate), rows, block)};
      CHECK(found.variance[0] == doctest::Approx(2).epsilon(0.001));
      CHECK(found.excess_kurtosis[0] == doctest::Approx(-1.5).epsilon(0.001));
      CHECK(found.spectra.power(0, 10, 12) == doctest::Approx(2).epsilon(0.01));
      CHECK(found.beats[0].sharpness < 2);
      CHECK(found.beats[1].interval == doctest::Approx(0.8).epsilon(0.005));
      CHECK(found.beats[1].even_share == 1);
    }
  }
}

TEST_CASE("standard names have their places, however they are dressed") {
  const auto is_at = [](const char* name, double x, double y) {
    return (standard_place(name).value() - ScalpPlace(x, y)).norm() < 0.02;
  };
  CHECK(is_at("Cz", 0, 0));
  CHECK(is_at("EEG FP1-REF", -0.31, 0.95));
  CHECK(is_at("O2..", 0.31, -0.95));
  CHECK(is_at("T3", -1, 0));
  CHECK(is_at("C4-A1", 0.5, 0));
  CHECK(is_at("P8", 0.81, -0.59));
  CHECK(is_at("Iz", 0, -1.25));
  CHECK(is_at("FCC1h", -0.12, 0.13));
  for (const char* other : {"", "EEG", "EOG1", "C17", "F1x", "z", "Status", "ch 1"}) {
    CHECK_FALSE(standard_place(other));
  }
}

TEST_CASE("only channels that cover a head make a map, which passes through their values") {
  CHECK_FALSE(locate_electrodes({"C1", "C2", "C3", "C4"}, {}));
  CHECK_FALSE(locate_electrodes({"P1", "P2", "P3", "P4", "P5"}, {}));
  CHECK_FALSE(locate_electrodes({"Fp1-F7", "Fp1-F3", "F7-T7", "C4-P4", "P4-O2"}, {}));
  const Scalp scalp = locate_electrodes({"Fpz", "ECG", "T7", "Cz", "T8", "Oz"}, {}).value();
  const Matrix map = Matrix{{1, 99, 2, 3, 4, 5}} * scalp.interpolation(53);
  CHECK(map(1 * 53 + 26) == doctest::Approx(1).epsilon(0.01));
  CHECK(map(26 * 53 + 1) == doctest::Approx(2).epsilon(0.01));
  CHECK(map(26 * 53 + 26) == doctest::Approx(3).epsilon(0.01));
}
