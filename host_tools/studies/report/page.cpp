#include "host_tools/studies/report/page.hpp"

#include <fmt/core.h>

#include "host_tools/studies/report/text.hpp"

namespace qcortex::host {
namespace {

constexpr std::string_view style = R"(
body { max-width: 1120px; margin: 0 auto; padding: 32px 20px 64px; color: #202124;
  background: #fff; font: 15px/1.55 system-ui, Helvetica, Arial, sans-serif;
  overflow-wrap: break-word }
h1 { margin: 0 0 16px; font-size: 26px; line-height: 1.25 }
h2 { margin: 36px 0 12px; padding-bottom: 6px; border-bottom: 1px solid #dadce0; font-size: 19px }
p { max-width: 52em }
pre { padding: 12px 16px; border-radius: 6px; background: #f4f5f7; white-space: pre-wrap }
.verdict { margin: 20px 0; padding: 14px 18px; border-left: 5px solid #0072b2; border-radius: 6px;
  background: #eaf3fa }
.verdict strong { display: block; font-size: 17px }
.good { border-color: #009e73; background: #e7f6f0 }
.bad { border-color: #d55e00; background: #fcefe5 }
figure { margin: 16px 0; min-width: 0 }
figcaption { margin-top: 6px; color: #5f6368; font-size: 13.5px }
.row { display: grid; gap: 0 28px;
  grid-template-columns: repeat(auto-fit, minmax(min(330px, 100%), 1fr)) }
.row figure > svg { display: block; max-width: 100%; height: auto }
img { display: block; width: 100%; max-width: 640px; image-rendering: pixelated }
summary { padding: 4px 0; cursor: pointer }
.scroll { overflow: auto }
.long { max-height: 640px }
table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums }
th, td { padding: 5px 12px; border-bottom: 1px solid #e8eaed; text-align: left; vertical-align: top }
th { position: sticky; top: 0; background: #f4f5f7 }
.number { text-align: right }
@media print { .long { max-height: none } figure { break-inside: avoid } }
)";

std::string element(std::string_view tag, std::string_view text) {
  return text.empty() ? "" : fmt::format("<{0}>{1}</{0}>\n", tag, escaped(text));
}

std::string captioned(std::string_view markup, std::string_view caption) {
  return fmt::format("<figure>{}{}</figure>\n", markup, element("figcaption", caption));
}

std::string picture_markup(const Figure& figure) {
  if (const auto* svg = std::get_if<Svg>(&figure.picture)) return svg->markup;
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

std::string Page::html() const {
  return fmt::format(
      "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "{}<style>{}</style>\n</head>\n<body>\n{}</body>\n</html>\n",
      element("title", title_), style, body_);
}

}  // namespace qcortex::host
