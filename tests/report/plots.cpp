#include <doctest/doctest.h>

#include <cmath>

#include "host_tools/studies/report/plot.hpp"
#include "qcortex/random.hpp"

using namespace qcortex::host;

namespace {

std::string labels(Scale scale, const std::vector<double>& values) {
  std::string all;
  for (const Tick& tick : FittedAxis({.scale = scale}, values).ticks()) all += tick.label + ' ';
  return all;
}

int occurrences(const Svg& svg, std::string_view part) {
  int count = 0;
  for (std::size_t at = 0; (at = svg.markup.find(part, at)) != std::string::npos; ++at) ++count;
  return count;
}

}  // namespace

TEST_CASE("ticks are round") {
  CHECK(labels(Scale::linear, {0, 0.97}) == "0 0.2 0.4 0.6 0.8 1.0 ");
  CHECK(labels(Scale::linear, {4, 5, 6}) == "4 5 6 ");
  CHECK(labels(Scale::linear, {0, 3e5}) == "0 50k 100k 150k 200k 250k 300k ");
  CHECK(labels(Scale::log10, {1e-4, 0, -1, 1}) == "10⁻⁴ 10⁻³ 0.01 0.1 1 ");
  CHECK(labels(Scale::log2, {0.5, 8}) == "2⁻¹ 1 2 4 8 ");
}

TEST_CASE("any range holds its data and gets a few distinct ticks") {
  for (int seed = 0; seed < 600; ++seed) {
    CAPTURE(seed);
    const auto draw = [seed](int label) { return qcortex::Random(seed).at(label) * 0x1p-32; };
    const double low = std::pow(10, 24 * draw(0) - 12);
    const double high = seed % 10 == 0 ? low : low * (1 + std::pow(10, 12 * draw(1) - 4));
    const FittedAxis axis({.scale = static_cast<Scale>(seed % 3)}, {low, NAN, high, INFINITY});
    CHECK(axis.share(low) >= 0);
    CHECK(axis.share(high) <= 1);
    const auto ticks = axis.ticks();
    CHECK(ticks.size() >= 2);
    CHECK(ticks.size() <= 8);
    for (std::size_t i = 0; i < ticks.size(); ++i) {
      CHECK(std::abs(axis.share(ticks[i].value) - 0.5) < 0.501);
      if (i > 0) CHECK(ticks[i].label != ticks[i - 1].label);
    }
  }
}

TEST_CASE("values with no place are skipped") {
  const std::vector<double> x = {1, 2, 3, 4, 5, NAN};
  const std::vector<double> y = {1, NAN, 2, INFINITY, -1, 3};
  const Plot plot{.y = {.scale = Scale::log10},
                  .series = {{"", x, y}, {"", x, y, Mark::bars}},
                  .bands = {{x, y, y}},
                  .x_guides = {{"", -INFINITY, 2}, {"", NAN}},
                  .y_guides = {{"", 0}}};
  const Svg svg = draw_panels({plot, Plot{}});
  CHECK(occurrences(svg, "nan") + occurrences(svg, "inf") == 0);
  CHECK(occurrences(svg, "<circle") == 2);  // lone points of a line still show
  CHECK_THROWS(draw({.series = {{"", {1, 2}, {1}}}}));
}

TEST_CASE("the legend names each label once") {
  const Series series{"seeds", {0, 1}, {0, 1}, Mark::line, 0, true};
  CHECK(occurrences(draw({.series = {series, series}}), ">seeds<") == 1);
}
