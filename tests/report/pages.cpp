#include <doctest/doctest.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "host_tools/studies/report/fields.hpp"
#include "host_tools/studies/report/page.hpp"
#include "qcortex/random.hpp"

using namespace qcortex::host;

namespace {

bool has(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

}  // namespace

TEST_CASE("a table keeps numbers as numbers in every form") {
  Table table({{"name", "Naïve"}, {"bits"}, {"gain", "Gain", 2}});
  table.add_row({"q16", 16, -0.123456789});
  table.add_row({"a,\"b\"", {}, NAN});
  CHECK(table.csv() == "name,bits,gain\nq16,16,-0.123456789\n\"a,\"\"b\"\"\",,\n");
  CHECK(table.text() == "Naïve  bits   Gain\nq16      16  -0.12\na,\"b\"");
  CHECK(
      table.json().dump() ==
      R"([{"name":"q16","bits":16,"gain":-0.123456789},{"name":"a,\"b\"","bits":null,"gain":null}])");
  CHECK(has(table.html(), R"(<td class="number">-0.12</td>)"));
  CHECK(table.numbers("bits")[0] == 16);
  CHECK(std::isnan(table.numbers("bits")[1]));
  CHECK_THROWS(table.add_row({1}));
}

TEST_CASE("text never becomes a spreadsheet formula") {
  for (const std::string text : {"=1+1", "+1", "-x", "@SUM(A1)", " =1"}) {
    Table table({Column{"name"}});
    table.add_row({text});
    CHECK(table.csv() == "name\n'" + text + "\n");
  }
}

TEST_CASE("any bytes stay text, everywhere on a page") {
  const auto page_of = [](const std::string& text) {
    Table table({Column{text}});
    table.add_row({text});
    const Plot plot{text, {text}, {text}, {{text, {1}, {1}}}};
    Page page(text);
    page.heading(text);
    page.paragraph(text);
    page.code(text);
    page.verdict(Tone::bad, text, text);
    page.table(table, text);
    page.figures({{draw(plot), text}, {Png{"abcd"}, text}});
    return page.html();
  };
  const std::string plain = page_of("x");
  CHECK(has(plain, "base64,YWJjZA==\""));
  CHECK(has(page_of("<b>&\"x\xff.png"), "<h2>&lt;b&gt;&amp;&quot;x\uFFFD.png</h2>"));
  for (int seed = 0; seed < 50; ++seed) {
    std::string text = "<\"";
    for (int i = 0; i < 40; ++i) text += static_cast<char>(qcortex::Random(seed).at(i));
    const std::string html = page_of(text);
    CHECK_NOTHROW(nlohmann::json(html).dump());  // throws on invalid UTF-8
    for (const char mark : {'<', '>', '"', '\0', '\033'}) {
      CHECK(std::ranges::count(html, mark) == std::ranges::count(plain, mark));
    }
  }
}

TEST_CASE("the neuron table shows the fits that exist") {
  const Sparseness sparseness{{Vector{{1, 1}}, Vector{{0, -1}}, Vector{{3, 4}}},
                              Vector{{0.4, 0.5}}};
  const auto rows = neuron_table(sparseness, {{.along = 7, .amplitude = 1}, {}}).json();
  CHECK(rows[0]["sd_along_pixels"] == 7);
  CHECK(rows[1]["sd_along_pixels"].is_null());
  CHECK(rows[1]["excess_kurtosis"] == 4);
  CHECK(neuron_table({}, {Gabor{}}).json()[0].size() == 11);
}
