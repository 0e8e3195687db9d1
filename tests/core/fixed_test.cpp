#include "qcortex/fixed.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "qcortex/crc.hpp"
#include "qcortex/objective.hpp"

using namespace qcortex;

TEST_CASE("rounding goes to nearest, with ties up") {
  for (std::uint32_t trial = 0; trial < 5000; ++trial) {
    const auto value = static_cast<std::int32_t>(Random(1).at(trial));
    const int shift = static_cast<int>(Random(2).below(31, trial));
    const auto expected = static_cast<std::int32_t>(std::floor(std::ldexp(value, -shift) + 0.5));
    REQUIRE(rescale(value, shift) == expected);
    REQUIRE(round_shift(std::int64_t{value}, shift) == expected);
  }
  CHECK(round_shift(-3, 1) == -1);
  CHECK(rescale(INT32_MAX, 1) == 1 << 30);
  CHECK(rescale(-5, -2) == -20);
}

TEST_CASE("saturation is symmetric, so -32768 can be negated") {
  CHECK(saturate16(-32768) == -32767);
  CHECK(saturate16(-(-32768)) == 32767);
  CHECK(saturate(INT64_MIN, INT32_MAX) == -INT32_MAX);
  CHECK(largest(Format{32, 0}) == INT32_MAX);
}

TEST_CASE("each rounding has its own mean error, and saturations are counted") {
  const auto mean_of_quarter = [](Rounding rounding) {
    int total = 0;
    quantise(
        Format{8, 0, rounding}, 2, Random(3), 40000, [](int) { return -1; },
        [&](int, std::int32_t raw) { total += raw; });
    return total / 40000.0;
  };
  CHECK(mean_of_quarter(Rounding::nearest) == 0);
  CHECK(mean_of_quarter(Rounding::truncate) == -1);
  CHECK(std::abs(mean_of_quarter(Rounding::stochastic) + 0.25) < 0.01);
  CHECK(quantise(
            Fixed<4, 0>{}, 0, Random(0), 20, [](int i) { return i - 10; }, [](int, int) {}) == 5);
}

TEST_CASE("root is the integer square root") {
  for (std::uint32_t trial = 0; trial < 5000; ++trial) {
    const std::uint32_t value = Random(4).at(trial) >> trial % 32;
    REQUIRE(root(value) == static_cast<std::uint32_t>(std::sqrt(value)));
  }
  CHECK(root(UINT32_MAX) == 65535);
  CHECK(root(std::uint64_t{9} << 50) == 3U << 25);
}

TEST_CASE("the integer tables are the objectives' slopes to within rounding") {
  for (int raw = -1023; raw <= 1023; ++raw) {
    const double a = raw / 32.0;
    const auto error = [=](Objective objective, Format drive, double slope) {
      return std::abs(drive_for(objective, raw, {11, 5}, drive) -
                      std::ldexp(slope, drive.fraction));
    };
    REQUIRE(error(Objective::cauchy, {16, 14}, -2 * a / (1 + a * a)) < 0.6);
    REQUIRE(error(Objective::abs, {16, 14}, -sign(raw)) == 0);
    REQUIRE(error(Objective::exp, {16, 14}, -2 * a * std::exp(-a * a)) < 0.75);
    REQUIRE(error(Objective::skewness, {16, 4}, a * a) <= 0.5);
    REQUIRE(error(Objective::kurtosis, {16, 0}, a * a * a) <= 0.5);
  }
}

TEST_CASE("crc32 gives the standard check value, also in pieces") {
  CHECK(crc32("123456789", 9) == 0xcbf43926U);
  CHECK(crc32("6789", 4, crc32("12345", 5)) == 0xcbf43926U);
}
