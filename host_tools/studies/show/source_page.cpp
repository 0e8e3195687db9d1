// The sources on a page, where sources.js lets the reader browse them.

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "host_tools/studies/show/patterns.hpp"
#include "host_tools/studies/show/sources.hpp"

namespace qcortex::host {
namespace {

using Eigen::Index;
using Json = nlohmann::ordered_json;

/// The unit of the channels, if all have the same.
std::optional<std::string> common_unit(const SignalInfo& info) {
  if (info.units.empty()) return "";
  const bool common = std::ranges::count(info.units, info.units[0]) == std::ssize(info.units);
  return common ? std::optional(info.units[0]) : std::nullopt;
}

/// Row by row, and not packed: channels can differ in scale by many powers of ten.
Json exact(const Matrix& matrix) {
  Json rows = Json::array();
  for (const auto row : matrix.rowwise()) rows.push_back(std::vector(row.begin(), row.end()));
  return rows;
}

/// Each source's mark, or nothing. Hearts are told apart by their pace, so that the sources of one
/// heart have one title.
std::vector<std::string> mark_titles(const Sources& sources, const SourceMeasures& measures) {
  std::vector<std::string> titles(sources.count());
  std::vector<double> intervals;
  for (Index source = 0; source < sources.count(); ++source) {
    const auto& mark = sources.marks[source];
    if (mark) titles[source] = mark->name;
    if (titles[source] != "heartbeat") continue;
    const double own = intervals.emplace_back(measures.beats[source].interval);
    const auto is_near = [&](double other) { return std::abs(other - own) <= 0.05 * own; };
    titles[source] += ", " + pace_in_words(*std::ranges::find_if(intervals, is_near), measures);
  }
  return titles;
}

Json describe_each(const Sources& sources, const SourceMeasures& measures) {
  const auto drawings = draw_patterns(sources.patterns, sources.channels, sources.scalp);
  const auto titles = mark_titles(sources, measures);
  Json all = Json::array();
  for (Index source = 0; source < sources.count(); ++source) {
    const auto& mark = sources.marks[source];
    all.push_back(
        {{"share", sources.shares[source]},
         {"deviation", std::sqrt(measures.variance[source])},
         {"facts",
          fmt::format("{:.{}f}% of the variance · excess kurtosis {:.1f} · {}",
                      100 * sources.shares[source], sources.shares[source] < 0.01 ? 2 : 1,
                      measures.excess_kurtosis[source], sources.strongest_channels(source))},
         {"mark", mark ? Json(titles[source]) : Json()},
         {"reason", mark ? Json(mark->reason) : Json()},
         {"pattern", drawings[source].svg().markup}});
  }
  return all;
}

Json viewer_data(const Sources& sources, const RecordingSurvey& survey,
                 const CleaningCommand& command) {
  constexpr double first_view_seconds = 10;
  const SourceMeasures& measures = survey.measures;
  // Without a rate, frequencies are in cycles per sample.
  const double per_second = measures.rate ? 1 : assumed_rate;
  Json excerpts = Json::array();
  for (const Clip& excerpt : survey.clips) {
    excerpts.push_back({{"first", excerpt.first}, {"series", packed(excerpt.rows.transpose())}});
  }
  const auto unit = common_unit(survey.info);
  const Rows decibels =
      (10 * (measures.spectra.density * per_second).array().log10()).cast<float>();
  return {{"sources", describe_each(sources, measures)},
          {"channels", sources.channels},
          {"filters", exact(sources.filters)},
          {"patterns", exact(sources.patterns)},
          {"rows", survey.rows},
          {"rate", measures.rate ? Json(*measures.rate) : Json()},
          {"view_rows",
           std::max(100L, std::lround(first_view_seconds * measures.rate.value_or(assumed_rate)))},
          {"unit", unit.value_or("")},
          {"shared_scale", sources.scalp && unit},
          {"resolution", measures.spectra.resolution / per_second},
          {"decibels", packed(decibels)},
          {"low", packed(survey.low.transpose())},
          {"high", packed(survey.high.transpose())},
          {"excerpts", std::move(excerpts)},
          {"command", {{"start", command.start}, {"end", command.end}}}};
}

/// "Likely blinks: source 0. Likely mains hum: sources 3, 4."
std::string marks_in_words(const std::vector<std::string>& titles) {
  std::map<std::string, std::vector<std::size_t>> numbers;
  for (std::size_t source = 0; source < titles.size(); ++source) {
    if (!titles[source].empty()) numbers[titles[source]].push_back(source);
  }
  std::string words;
  for (const auto& [name, list] : numbers) {
    words += fmt::format("Likely {}: source{} {}. ", name, list.size() > 1 ? "s" : "",
                         fmt::join(list, ", "));
  }
  return words.empty() ? "No source looks like blinks, a heartbeat or mains hum." : words;
}

std::string reading_aid(const RecordingSurvey& survey) {
  std::string words = fmt::format(
      "Each source has its pattern over the channels (red is positive), its time course above a "
      "strip of the whole recording, and its spectrum in dB against {}.",
      survey.measures.rate ? "Hz" : "cycles per sample");
  if (survey.clips.size() > 1) {
    words += fmt::format(
        " The figures, strips and spectra cover the whole recording, and the time courses {} "
        "evenly spaced excerpts of it.",
        survey.clips.size());
  }
  return words;
}

}  // namespace

void add_sources(Page& page, const Sources& sources, const CleaningCommand& command) {
  if (!sources.survey) {
    page.paragraph("Name the recording after the model to see time courses, spectra and marks.");
    page.figures({{sources.sheet().svg(),
                   "Each source's pattern over the channels (red is positive), with its number and "
                   "its share of the variance."}});
    page.table(sources.table());
    return;
  }
  page.verdict(Tone::neutral, marks_in_words(mark_titles(sources, sources.survey->measures)),
               reading_aid(*sources.survey));
  page.viewer("sources.js", "showSources", viewer_data(sources, *sources.survey, command));
  page.folded_table(sources.table(), "The sources as a table");
}

}  // namespace qcortex::host
