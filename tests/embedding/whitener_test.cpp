#include "qcortex/whitener.hpp"

#include <doctest/doctest.h>

#include <vector>

using namespace qcortex;

namespace {

template <class Raw>
std::int16_t one_component(const std::vector<std::int16_t>& row, const std::int16_t* fine,
                           std::int64_t offset, std::uint8_t shift, const std::vector<Raw>& raw) {
  const Whitener whitener{
      static_cast<std::int32_t>(row.size()), 1, row.data(), fine, &offset, &shift};
  std::int16_t sample = 0;
  whiten(whitener, raw.data(), &sample);
  return sample;
}

}  // namespace

TEST_CASE_TEMPLATE("whitening follows its formula", Raw, std::uint8_t, std::uint16_t, std::int16_t,
                   std::int32_t) {
  const std::vector<std::int16_t> row{300, -100, 7};
  const std::vector<Raw> raw{200, 255, 2};  // row . raw = 34514
  CHECK(one_component(row, nullptr, 34000, 0, raw) == 514);
  CHECK(one_component(row, nullptr, 34000, 2, raw) == 129);  // ties go up
  CHECK(one_component(row, nullptr, 35028, 2, raw) == -128);
  const std::int16_t fine[] = {16384, 0, 0};  // a quarter
  CHECK(one_component(row, fine, 34000, 0, raw) == 564);
  CHECK(one_component(row, nullptr, 0, 0, raw) == INT16_MAX);
  CHECK(one_component(row, nullptr, 99'000, 0, raw) == -INT16_MAX);
}

TEST_CASE("whitening does not wrap at any of its limits") {
  const std::vector<std::int16_t> row(QCORTEX_MAX_RAW_INPUTS, INT16_MIN);
  const std::vector<std::int32_t> lowest(row.size(), INT32_MIN);
  const std::vector<std::int32_t> highest(row.size(), INT32_MAX);
  constexpr std::int64_t far = std::int64_t{1} << 62;
  CHECK(one_component(row, row.data(), -far, QCORTEX_MAX_WHITENER_SHIFT, lowest) == 6);
  CHECK(one_component(row, row.data(), far, QCORTEX_MAX_WHITENER_SHIFT, highest) == -6);
  CHECK(one_component(row, row.data(), far, 0, highest) == -INT16_MAX);
  CHECK(one_component(row, nullptr, 0, 40, std::vector<std::uint16_t>(row.size(), 65535)) == -64);
}
