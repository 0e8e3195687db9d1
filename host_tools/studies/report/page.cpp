#include "host_tools/studies/report/page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>
#include <utility>

#include "host_tools/io/files/embedded.hpp"
#include "host_tools/studies/report/text.hpp"

namespace qcortex::host {
namespace {

/// A script or a style, by the name of its file.
std::string_view page_part(std::string_view name) {
  static const std::vector<EmbeddedFile> parts = embedded_page_parts();
  return std::ranges::find(parts, name, &EmbeddedFile::name)->bytes;
}

std::string element(std::string_view tag, std::string_view text) {
  return text.empty() ? "" : fmt::format("<{0}>{1}</{0}>\n", tag, escaped(text));
}

std::string captioned(std::string_view markup, std::string_view caption) {
  return fmt::format("<figure>{}{}</figure>\n", markup, element("figcaption", caption));
}

std::string picture_markup(const Figure& figure) {
  if (const auto* svg = std::get_if<Svg>(&figure.picture)) return svg->markup;
  if (const auto* plot = std::get_if<Plot>(&figure.picture)) return draw(*plot).markup;
  return fmt::format(R"(<img alt="{}" src="{}">)", escaped(figure.caption),
                     std::get<Png>(figure.picture).data_url());
}

}  // namespace

Page::Page(std::string_view title) : title_(title), body_(element("h1", title)) {}

void Page::heading(std::string_view text) { body_ += element("h2", text); }

void Page::paragraph(std::string_view text) { body_ += element("p", text); }

void Page::code(std::string_view text) { body_ += element("pre", text); }

void Page::verdict(Tone tone, std::string_view headline, std::string_view detail) {
  const char* look = tone == Tone::good ? " good" : tone == Tone::bad ? " bad" : "";
  body_ += fmt::format("<div class=\"verdict{}\">{}{}</div>\n", look, element("strong", headline),
                       escaped(detail));
}

void Page::table(const Table& table, std::string_view caption) {
  constexpr std::size_t most_unscrolled = 50;
  const char* look = table.size() > most_unscrolled ? " long" : "";
  body_ += captioned(fmt::format("<div class=\"scroll{}\">{}</div>", look, table.html()), caption);
}

void Page::folded_table(const Table& table, std::string_view title) {
  body_ += "<details>" + element("summary", title);
  this->table(table);
  body_ += "</details>\n";
}

void Page::figures(const std::vector<Figure>& row) {
  body_ += "<div class=\"row\">\n";
  for (const Figure& figure : row) body_ += captioned(picture_markup(figure), figure.caption);
  body_ += "</div>\n";
}

void Page::viewer(std::string_view script, std::string_view function,
                  const nlohmann::ordered_json& data) {
  if (!std::exchange(has_viewer_, true)) {
    body_ += fmt::format("<script>{}</script>\n", page_part("viewer.js"));
  }
  // Without a "<", no text in the data can end its script.
  const std::string json = boost::replace_all_copy(
      data.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace), "<", "\\u003c");
  body_ += fmt::format(
      "<div></div>\n<script>{}\n{}(document.currentScript.previousElementSibling, {});</script>\n",
      page_part(script), function, json);
}

std::string Page::html() const {
  return fmt::format(
      "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "{}<style>{}{}</style>\n</head>\n<body>\n{}</body>\n</html>\n",
      element("title", title_), page_part("page.css"), has_viewer_ ? page_part("viewer.css") : "",
      body_);
}

nlohmann::ordered_json packed(const Rows& series) {
  using Limits = std::numeric_limits<std::int16_t>;
  std::vector<double> middles;
  std::vector<double> units;
  std::string bytes;
  for (const auto row : series.rowwise()) {
    double low = std::numeric_limits<float>::max();
    double high = -low;
    for (const double value : row) {
      if (!std::isfinite(value)) continue;
      low = std::min(low, value);
      high = std::max(high, value);
    }
    const double middle = middles.emplace_back((low + high) / 2);
    const double unit = units.emplace_back(high > low ? (high - low) / 2 / Limits::max() : 1);
    for (const double value : row) {
      const long code = std::isfinite(value) ? std::lround((value - middle) / unit) : Limits::min();
      bytes += {static_cast<char>(code), static_cast<char>(code >> 8)};
    }
  }
  return {
      {"length", series.cols()}, {"middles", middles}, {"units", units}, {"base64", base64(bytes)}};
}

}  // namespace qcortex::host
