#include "host_tools/io/readers/tables/layout.hpp"

#include <cmath>

#include "host_tools/io/readers/columns.hpp"
#include "host_tools/io/readers/input_file.hpp"

namespace qcortex::host::tables {
namespace {

/// Consecutive lines that are not blank.
struct Run {
  std::vector<std::string_view> lines;
  std::vector<Lines::Position> starts;
};

Run take_run(Lines& lines, std::size_t most_lines, std::size_t until) {
  Run run;
  while (run.lines.size() < most_lines && lines.position().offset < until) {
    const Lines::Position start = lines.position();
    const std::string_view line = lines.next().value_or("");
    if (line.find_first_not_of(' ') == std::string_view::npos) continue;
    run.lines.push_back(line);
    run.starts.push_back(start);
  }
  return run;
}

/// The first lines, short runs from all over the rest, and the last lines. No line comes twice.
std::vector<Run> take_sample(Lines lines, std::size_t size, int skip_lines) {
  constexpr std::size_t head_lines = 1000;
  constexpr std::size_t head_bytes = std::size_t{2} << 20;
  constexpr std::size_t most_probes = 48;
  constexpr std::size_t probe_lines = 12;
  constexpr std::size_t tail_lines = 200;
  while (skip_lines > 0 && lines.next()) --skip_lines;
  const std::size_t start = lines.position().offset;
  std::vector<Run> runs{take_run(lines, head_lines, std::min(size, start + head_bytes))};
  const std::size_t rest = lines.position().offset;
  if (rest == size) return runs;

  const std::size_t line_size = (rest - start) / std::max<std::size_t>(runs[0].lines.size(), 1);
  const std::size_t tail = size - std::min({size - rest, tail_lines * line_size, head_bytes});
  const std::size_t probes = std::min(most_probes, head_bytes / (probe_lines * line_size) + 1);
  const auto skip_to = [&](std::size_t offset) {
    if (offset <= lines.position().offset) return;
    lines.go_to({offset, 0});
    lines.next();
  };
  for (std::size_t probe = 0; probe < probes; ++probe) {
    skip_to(rest + (tail - rest) * probe / probes);
    runs.push_back(take_run(lines, probe_lines, tail));
  }
  skip_to(tail);
  runs.push_back(take_run(lines, SIZE_MAX, size));
  return runs;
}

/// Takes a first line such as sep=; out of `head`.
char take_declared_separator(Run& head) {
  std::string_view line = head.lines.empty() ? "" : head.lines.front();
  if (line.starts_with('"')) line.remove_prefix(1);
  constexpr std::string_view key = "sep=";
  if (line.size() <= key.size() || !line.starts_with(key)) return 0;
  head.lines.erase(head.lines.begin());
  head.starts.erase(head.starts.begin());
  return line[key.size()];
}

[[noreturn]] void refuse_as_text(const std::string& path) {
  throw NotData(
      path +
      " has no rows of numbers near its start; if a long text precedes them, add `skip_lines`");
}

/// Every column of numbers, less times and indices unless there is nothing else.
void choose_signals(TableLayout& layout, const std::vector<Run>& sample,
                    const std::vector<std::string>& names) {
  const Grid& grid = layout.grid;
  const std::string& path = layout.info.name;
  std::vector<Runs> values(layout.width, Runs(sample.size()));
  std::size_t rows = 0;
  Cells cells;
  for (std::size_t run = 0; run < sample.size(); ++run) {
    for (std::size_t index = 0; index < sample[run].lines.size(); ++index) {
      const std::size_t offset = sample[run].starts[index].offset;
      if (offset < layout.start.offset || offset >= layout.end) continue;
      if (!grid.split(sample[run].lines[index], cells)) continue;
      ++rows;
      for (std::size_t column = 0; column < values.size(); ++column) {
        const std::optional<double> value = parse_number(cell_at(cells, column), grid.dialect);
        if (value && std::isfinite(*value)) values[column][run].push_back(*value);
      }
    }
  }

  const auto leave_out = [&](std::size_t column, std::string_view why) {
    const bool has_name = column < names.size() && !names[column].empty();
    layout.left_out.push_back(fmt::format("column {}{} ({})", column + 1,
                                          has_name ? " '" + names[column] + "'" : "", why));
  };
  std::vector<std::size_t> clocks;
  for (std::size_t column = 0; column < layout.width; ++column) {
    if (column < grid.kinds.size() && grid.kinds[column] == CellKind::decorated) {
      fail(
          "column {} of {} has numbers with text attached; remove the text, or leave the column "
          "out with `columns`",
          column + 1, path);
    }
    if (!grid.is_numeric(column)) {
      std::size_t numbers = 0;
      for (const std::vector<double>& run : values[column]) numbers += run.size();
      if (10 * numbers > rows)
        fail(
            "only some rows of {} have a column {}; add the missing separators, or leave it out "
            "with `columns`",
            path, column + 1);
      leave_out(column, "text or mostly empty");
      continue;
    }
    std::optional<std::string_view> name;
    if (!names.empty()) name = names[column];
    const IsClock verdict = judge_clock(values[column], name);
    if (verdict == IsClock::unclear) {
      fail(
          "{} is ambiguous: column {} only rises, but unevenly, so it may be a time or a signal; "
          "choose the signals with `columns`",
          path, column + 1);
    }
    (verdict == IsClock::yes ? clocks : layout.columns).push_back(column);
    if (verdict == IsClock::yes && !layout.info.implied_rate) {
      layout.info.implied_rate = rate_of_clock(values[column], name.value_or(""));
    }
  }
  if (layout.columns.empty()) layout.columns.swap(clocks);
  if (layout.columns.empty()) throw NotData(path + " has no column of numbers");
  for (const std::size_t column : clocks) leave_out(column, "a time or an index");
  if (layout.columns.size() < layout.width)
    layout.left_out.back() += "; `columns` chooses otherwise";
}

}  // namespace

TableLayout find_layout(const std::string& path, const InputSettings& settings) {
  const auto text = open_text(path);
  const std::size_t size = text->bytes().size();
  std::vector<Run> sample = take_sample({text, path}, size, settings.skip_lines);
  const Dialect given{take_declared_separator(sample.front()), settings.decimal};
  std::vector<std::string_view> lines;
  for (const Run& run : sample) {
    std::ranges::remove_copy_if(run.lines, std::back_inserter(lines), is_plain_comment);
  }
  const Reading reading = best_reading(lines, given, path);
  if (reading.rows.empty()) refuse_as_text(path);

  TableLayout layout{Grid(reading), text, {path}};
  const Run& head = sample.front();
  const Run& tail = sample.back();
  if (layout.grid.kinds.empty()) refuse_as_text(path);
  const auto [header_lines, names] = layout.grid.find_header(head.lines, reading);
  if (header_lines == head.lines.size()) refuse_as_text(path);
  if (settings.transpose) {
    fail("`transpose` is for arrays; save the table {} with one sample per row", path);
  }
  // Two names above 1,5,2,5 suggest decimal commas that were saved without quotes.
  const std::string_view above = header_lines > 0 ? head.lines[header_lines - 1] : "#";
  if (settings.decimal == 0 && names.empty() && !has_comment_mark(above) &&
      2 * (std::ranges::count(above, ',') + 1) == std::ssize(layout.grid.kinds) &&
      could_be_split_numbers(reading)) {
    fail(
        "{} is ambiguous: its header has half as many cells as its rows, so the commas may be "
        "decimal marks; add `decimal` point or `decimal` comma",
        path);
  }
  layout.start = head.starts[header_lines];
  layout.header_lines.insert(head.lines.begin(), head.lines.begin() + std::ptrdiff_t(header_lines));
  layout.width = std::max(layout.grid.kinds.size(), names.size());
  // Titles, units and numbered columns could also be faulty rows, so the user hears of them.
  const bool has_plain_names = !names.empty() && !parse_number(names.front(), reading.dialect);
  const auto above_data = std::ranges::count_if(layout.header_lines, std::not_fn(has_comment_mark));
  if (above_data > (has_plain_names ? 1 : 0)) {
    layout.left_out.push_back(fmt::format("the header, lines 1 to {}", layout.start.lines_before));
  }
  layout.end = size;
  if (const std::size_t footer = layout.grid.count_footer(tail.lines, reading.rows); footer > 0) {
    const std::size_t first = tail.lines.size() - footer;
    layout.end = tail.starts[first].offset;
    layout.left_out.push_back(fmt::format("{} line{} below the data, from '{:.40}'", footer,
                                          footer == 1 ? "" : "s", tail.lines[first]));
  }

  if (settings.columns.empty()) {
    checked_channels(layout.width, path);
    choose_signals(layout, sample, names);
  } else {
    layout.columns = choose_columns(settings.columns, layout.width, names, path);
  }
  layout.info.columns = static_cast<int>(layout.columns.size());
  if (!names.empty()) layout.info.column_names = pick(names, layout.columns);
  return layout;
}

}  // namespace qcortex::host::tables
