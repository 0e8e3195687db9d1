#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "host_tools/studies/comparison/formats.hpp"
#include "host_tools/studies/sweep/sweep.hpp"

namespace qcortex::host {
namespace {

std::string conclusion(const Sweep& sweep, const SweepPlan& plan) {
  if (!sweep.smallest) {
    const std::string& miss = sweep.search.back().miss;
    return miss == "sparseness" ? fmt::format("No formats reach quality {}.", plan.target)
                                : fmt::format("No formats pass the check of {}.", miss);
  }
  const SweepPoint& found = *sweep.smallest;
  std::string words = fmt::format("{} bytes per synapse are enough on {} fresh seeds.",
                                  bytes_per_synapse(found.formats()), plan.fresh_seeds());
  if (!std::isnan(found.quality.mean)) {
    words +=
        fmt::format(" Quality is {:.3f}, for a target of {}.", found.quality.mean, plan.target);
  }
  if (found.separation_loss) {
    words += fmt::format(" Separation loses {:.1f} dB, and may lose {}.",
                         std::max(0.0, *found.separation_loss), plan.separation_margin);
  }
  return words;
}

int bits_of(const SweepPoint& point, std::size_t quantity) {
  return (point.formats().*quantities[quantity].format).bits;
}

/// A row for each word length, and a column of `figure` for each quantity.
template <class Measure>
Table overview(const Sweep& sweep, int decimals, Measure figure) {
  std::vector<Column> columns{{"bits"}};
  std::map<int, std::vector<Cell>> rows;
  for (std::size_t quantity = 0; quantity < quantities.size(); ++quantity) {
    columns.push_back({std::string(quantities[quantity].name), "", decimals});
    for (const SweepPoint& point : sweep.curves[quantity]) {
      std::vector<Cell>& row = rows[bits_of(point, quantity)];
      row.resize(1 + quantities.size());
      row[0] = bits_of(point, quantity);
      row[1 + quantity] = std::invoke(figure, point);
    }
  }
  Table table(columns);
  for (const auto& [bits, row] : rows) table.add_row(row);
  return table;
}

/// Ends `columns` with what every table says of a point.
Table point_table(std::vector<Column> columns) {
  columns.insert(columns.end(), {{"bytes_per_synapse", "Bytes per synapse", 3},
                                 {"quality", "Quality", 3},
                                 {"lowest_quality", "Worst seed", 3},
                                 {"largest_correlation", "Largest correlation", 4},
                                 {"separation_loss_db", "Separation lost (dB)", 1},
                                 {"amari", "Amari index", 4},
                                 {"result", "Result"},
                                 {"failed_check", "Fails in"}});
  return Table(columns);
}

void add_point(Table& table, std::vector<Cell> row, const SweepPoint& point, const char* result) {
  row.insert(row.end(), {bytes_per_synapse(point.formats()), point.quality.mean,
                         point.quality.lowest, point.spread(&Run::correlation).mean,
                         point.separation_loss, point.amari, result, point.miss});
  table.add_row(row);
}

Table curve_table(const Sweep& sweep) {
  Table table = point_table({{"signal", "Signal"}, {"bits", "Bits"}, {"fraction", "Fraction"}});
  for (std::size_t quantity = 0; quantity < quantities.size(); ++quantity) {
    for (const SweepPoint& point : sweep.curves[quantity]) {
      const Format format = point.formats().*quantities[quantity].format;
      add_point(table, {quantities[quantity].name, format.bits, format.fraction}, point,
                point.meets() ? "meets" : "misses");
    }
  }
  return table;
}

Table search_table(const Sweep& sweep) {
  std::vector<Column> columns{{"step", "Step"}};
  for (const Quantity& quantity : quantities) columns.push_back({std::string(quantity.name)});
  Table table = point_table(columns);
  for (const SweepPoint& point : sweep.search) {
    std::vector<Cell> row{point.action};
    for (const Quantity& quantity : quantities) {
      row.emplace_back(format_name(point.formats().*quantity.format));
    }
    add_point(table, row, point, point.meets() ? "kept" : "dropped");
  }
  return table;
}

Plot quality_plot(const char* x_label, std::string_view title, const SweepPlan& plan,
                  std::vector<Series> series) {
  return {.title = std::string(title),
          .x = {x_label},
          .y = {.label = "Quality (random 0, float 1)", .low = 0, .high = 1.1},
          .series = std::move(series),
          .y_guides = {{"target", plan.target}}};
}

Plot curve_plot(const Sweep& sweep, std::size_t quantity, const SweepPlan& plan) {
  Series mean{.label = "mean of the seeds", .mark = Mark::line_and_points, .colour = blue};
  Series missed{.label = "fails a check", .mark = Mark::points, .colour = red};
  Band spread{.colour = blue};
  for (const SweepPoint& point : sweep.curves[quantity]) {
    mean.add(bits_of(point, quantity), point.quality.mean);
    if (!point.meets()) missed.add(bits_of(point, quantity), point.quality.mean);
    spread.low.push_back(point.quality.lowest);
    spread.high.push_back(point.quality.highest);
  }
  spread.x = mean.x;
  Plot plot = quality_plot("Word length (bits)", quantities[quantity].name, plan, {mean, missed});
  plot.bands = {spread};
  return plot;
}

bool judges_separation(const Sweep& sweep) {
  return sweep.curves.front().front().separation_loss.has_value();
}

Plot separation_plot(const Sweep& sweep, const SweepPlan& plan) {
  Plot plot{.title = "Separation",
            .x = {"Word length (bits)", Scale::log2},
            .y = {"Loss against float (dB)"},
            .y_guides = {{"tolerance", plan.separation_margin}}};
  for (std::size_t quantity = 0; quantity < quantities.size(); ++quantity) {
    Series series{.label = std::string(quantities[quantity].name), .mark = Mark::line_and_points};
    for (const SweepPoint& point : sweep.curves[quantity]) {
      series.add(bits_of(point, quantity), point.separation_loss.value_or(NAN));
    }
    plot.series.push_back(series);
  }
  return plot;
}

Plot memory_plot(const Sweep& sweep, const SweepPlan& plan) {
  Series alone{
      .label = "one signal narrowed", .mark = Mark::points, .colour = grey, .dashed = true};
  Series joint{.label = "all narrowed", .mark = Mark::points, .colour = blue};
  Series found{.label = "confirmed", .mark = Mark::points, .colour = green};
  const auto add = [](Series& series, const SweepPoint& point) {
    series.add(bytes_per_synapse(point.formats()), point.quality.mean);
  };
  for (const auto& curve : sweep.curves) {
    for (const SweepPoint& point : curve) add(alone, point);
  }
  for (const SweepPoint& point : sweep.search) add(joint, point);
  if (sweep.smallest) add(found, *sweep.smallest);
  return quality_plot("Bytes per synapse", "Quality against memory", plan, {alone, joint, found});
}

}  // namespace

void report_sweep(const Sweep& sweep, const SweepPlan& plan, const Study& study,
                  ReportFolder& report) {
  report.figures["passed"] = sweep.smallest.has_value();
  report.figures["verdict"] = conclusion(sweep, plan);
  report.figures["target"] = plan.target;
  report.page.verdict(sweep.smallest ? Tone::good : Tone::bad, conclusion(sweep, plan));
  if (sweep.smallest) {
    report.figures["options"] = format_options(sweep.smallest->formats());
    report.figures["bytes_per_synapse"] = bytes_per_synapse(sweep.smallest->formats());
    report.page.code(format_options(sweep.smallest->formats()));
  }
  report.page.paragraph(fmt::format(
      "Quality is held-out sparseness, where random filters are 0 and float is 1, as a mean over "
      "{} seeds. Formats must also pass every check by which qcortex compare judges them. A "
      "format is its bits, then how many of them are fraction.",
      plan.seeds));

  report.page.heading("One signal at a time");
  std::vector<Figure> plots;
  for (std::size_t quantity = 0; quantity < quantities.size(); ++quantity) {
    plots.push_back({curve_plot(sweep, quantity, plan)});
  }
  if (judges_separation(sweep)) plots.push_back({separation_plot(sweep, plan)});
  report.page.figures(plots);
  report.page.heading("All signals together");
  report.page.figures({{memory_plot(sweep, plan),
                        "A synapse stores its weight, step and trace, and two bits of sign."}});
  report.show("search", search_table(sweep));
  report.page.heading("Every point of the curves");
  report.show("word_lengths", curve_table(sweep));
  report_study(study, report);
}

std::string sweep_words(const Sweep& sweep, const SweepPlan& plan) {
  const auto quality = [](const SweepPoint& point) { return point.quality.mean; };
  std::string words;
  if (!std::isnan(quality(sweep.curves.front().front()))) {
    words += fmt::format("Quality with one signal narrowed (random 0, float 1):\n{}\n\n",
                         overview(sweep, 3, quality).text());
  }
  if (judges_separation(sweep)) {
    words += fmt::format("Separation lost with one signal narrowed (dB):\n{}\n\n",
                         overview(sweep, 1, &SweepPoint::separation_loss).text());
  }
  return words + conclusion(sweep, plan) +
         (sweep.smallest ? "\n" + format_options(sweep.smallest->formats()) : "");
}

}  // namespace qcortex::host
