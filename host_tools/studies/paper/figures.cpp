#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "host_tools/numerics/analysis/statistics.hpp"
#include "host_tools/studies/paper/report.hpp"

namespace qcortex::host::paper {
namespace {

Series line(const Curve& curve, std::string label = "", int colour = grey, bool dashed = false) {
  return {std::move(label),
          {curve.x.begin(), curve.x.end()},
          {curve.y.begin(), curve.y.end()},
          Mark::line,
          colour,
          dashed};
}

Axis coefficient_axis(Grid grid, std::string label = "Coefficient a") {
  return {std::move(label), Scale::linear, -grid.reach, grid.reach};
}

/// A row of panels: `frame` for each arithmetic, with the `series` of each objective that has one.
struct PanelPair {
  Plot frame;
  std::function<Series(const Runs&)> series;
};

Svg draw_pairs(const Replication& study, const std::vector<PanelPair>& pairs) {
  std::vector<Plot> panels;
  for (const PanelPair& pair : pairs) {
    for (const Findings& findings : study.arithmetics) {
      Plot& plot = panels.emplace_back(pair.frame);
      plot.title += findings.name;
      for (const Runs& runs : findings.runs) {
        Series series = pair.series(runs);
        series.label = runs.converged.objective();
        series.colour = static_cast<int>(runs.objective());  // the same throughout
        if (!series.x.empty()) plot.series.push_back(series);
      }
    }
  }
  return draw_panels(panels, 2);
}

Series scaled_objective(const Runs& runs) {
  if (!is_pointwise(runs.objective())) return {};
  const auto curve =
      runs.converged.model.design.floating ? objective_curve : objective_curve_from_table;
  return line(curve(runs.objective(), {all_coefficients.reach, 64}).scaled());
}

Svg change_figure(const Replication& study) {
  std::vector<Plot> panels;
  for (const Objective objective : objectives) {
    Plot plot{definition(objective).name, coefficient_axis(all_coefficients), {"d(a)"}};
    for (const Findings& findings : study.arithmetics) {
      const auto& [density, change, effective] = findings.of(objective).all;
      plot.series.push_back(line(change, fmt::format("d(a), {}", findings.name),
                                 static_cast<int>(objective), findings.floating));
      if (!is_pointwise(objective)) continue;
      plot.series.push_back(line(effective.scaled(change.least(), change.most()),
                                 "effective objective", grey, findings.floating));
    }
    panels.push_back(std::move(plot));
  }
  return draw_panels(panels);
}

Svg batch_sheets(const Replication& study) {
  std::vector<TitledSheet> sheets;
  for (const Objective objective : objectives) {
    for (const auto stage : {&Runs::protocol, &Runs::converged}) {
      if (stage == &Runs::converged && objective == Objective::squares) continue;  // it is the same
      for (const Findings& findings : study.arithmetics) {
        const Learned& learned = findings.of(objective).*stage;
        sheets.push_back({fmt::format("{}, {} iterations, {}", learned.objective(),
                                      learned.model.counters.updates, findings.name),
                          learned.sheet});
      }
    }
  }
  return draw_sheets(sheets, 4);
}

Svg streamed_sheets(const Replication& study) {
  std::vector<TitledSheet> sheets;
  for (const Objective objective : objectives) {
    for (const Findings& findings : study.arithmetics) {
      const Learned& learned = findings.of(objective).streamed;
      sheets.push_back({fmt::format("{}, {}", learned.objective(), findings.name), learned.sheet});
    }
  }
  return draw_sheets(sheets, 4);
}

Svg control_sheets(const Replication& study) {
  std::vector<TitledSheet> sheets{{"before learning", study.start.sheet}};
  for (const Findings& findings : study.arithmetics) {
    const Learned& weak = findings.weak;
    sheets.push_back(
        {fmt::format("{}, lambda / {}, {}", weak.objective(), weakening, findings.name),
         weak.sheet});
  }
  sheets.push_back({"squares as printed, float", study.printed_squares.sheet});
  return draw_sheets(sheets, 4);
}

Svg convergence_figure(const Replication& study) {
  Plot plot{definition(probe_objective).name,
            {"Iterations"},
            {"Whole objective"},
            {line(study.arithmetics[0].rprop, "RPROP, q16", blue),
             line(study.arithmetics[1].rprop, "RPROP, float", blue, true),
             line(study.steady_descent, "descent, stable scale", red, true),
             line(study.adaptive_descent, "descent, adaptive scale", green, true)}};
  for (Series& series : plot.series) series.mark = Mark::line_and_points;
  return draw(plot);
}

Series ranked_fits(const Learned& learned) {
  std::vector<double> fits = values_of(learned.fields.fits, &Gabor::r_squared);
  std::ranges::sort(fits, std::greater());
  Series series{.label = "before learning", .colour = grey};
  for (const double fit : fits) series.add(static_cast<double>(series.x.size() + 1), fit);
  return series;
}

Svg gabor_figure(const Replication& study) {
  const Plot fit{.title = "Fit, ",
                 .x = {"Neurons, best first"},
                 .y = {"R²", Scale::linear, 0, 1},
                 .series = {ranked_fits(study.start)},
                 .y_guides = {{"", good_gabor_fit}}};
  const Plot tuning{
      "Tuning, ", {"Orientation (°)", Scale::linear, 0, 180}, {"Peak frequency (cycles/px)"}};
  const Plot size{
      "Size, ", {"SD across the stripes (px)", Scale::log2}, {"SD along them (px)", Scale::log2}};
  const auto dots = [](auto x, auto y) {
    return [=](const Runs& runs) { return runs.converged.fields.dots(x, y); };
  };
  return draw_pairs(study, {{fit, [](const Runs& runs) { return ranked_fits(runs.converged); }},
                            {tuning, dots(&Gabor::orientation, &Gabor::peak_frequency)},
                            {size, dots(&Gabor::across, &Gabor::along)}});
}

}  // namespace

void show_figures(const Replication& study, ReportFolder& report) {
  const auto show = [&](const std::string& name, const char* heading, const char* caption,
                        const Svg& picture) {
    report.attach(name + ".svg", picture.markup);
    report.page.heading(heading);
    report.page.figures({{picture, fmt::format("{} ({}.svg)", caption, name)}});
  };
  const Axis all = coefficient_axis(all_coefficients);
  const Axis small = coefficient_axis(small_coefficients);
  const PanelPair objective{{"", all, {"Objective, scaled"}}, scaled_objective};
  const PanelPair effective{{"", all, {"Effective objective, scaled"}},
                            [](const Runs& runs) { return line(runs.all.effective.scaled()); }};
  const PanelPair density{{"All coefficients, ", all, {"Density", Scale::log10}},
                          [](const Runs& runs) { return line(runs.all.density); }};
  const PanelPair small_density{{"Small coefficients, ", small, {"Density"}},
                                [](const Runs& runs) { return line(runs.small.density); }};
  const PanelPair change{{"A. ", small, {"d(a)"}},
                         [](const Runs& runs) { return line(runs.small.change); }};
  const Axis distance = coefficient_axis(small_coefficients, "Distance from the maximum");
  const PanelPair aligned{{"B. Aligned, ", distance, {"d(a) less its maximum"}},
                          [](const Runs& runs) { return line(runs.small.change.aligned()); }};

  show("figure1", "Figure 1. The objectives",
       "The five pointwise objectives, each scaled to run from 0 to 1. The q16 curves are running "
       "sums of the integer drive tables with which the neurons learn.",
       draw_pairs(study, {objective}));
  show("figure2", "Figure 2. The effective objectives",
       "What one more coefficient at a adds to sparseness and decorrelation together, at "
       "convergence. Its share of the variance adds a parabola to figure 1.",
       draw_pairs(study, {effective}));
  show("figure3", "Figure 3. What learning does to the coefficients",
       "d(a) is the log of the share of coefficients at a after learning over that before, pooled "
       "over neurons. The effective objective is scaled to the same interval; squares has none.",
       change_figure(study));
  show("figure3-histograms", "", "The coefficients after learning.",
       draw_pairs(study, {density, small_density}));
  show("figure4", "Figure 4. Small coefficients",
       "A: d(a) near zero. B: the same curves, moved so that their maxima meet.",
       draw_pairs(study, {change, aligned}));
  show("figure5", "Figure 5. Basis functions",
       "Left: after the paper's iterations. Right: the same runs at convergence. Each tile is one "
       "neuron, scaled on its own, with zero as mid-grey.",
       batch_sheets(study));
  show("figure5-streamed", "",
       "The streaming rule with the defaults of qcortex learn. It limits contrast and sees more "
       "different patches than the batch holds, which keeps the moments from fitting single ones.",
       streamed_sheets(study));
  show("figure5-controls", "",
       "The starting weights, a penalty that is too weak, and squares with covariances in place of "
       "correlation coefficients.",
       control_sheets(study));
  show("convergence", "RPROP against scaled gradient descent",
       "The best sum of sparseness and decorrelation on the batch so far, from the same start; "
       "higher is better. Descent moves by the gradient times one scale, which halves when the "
       "gradient turns back. The adaptive scale also grows by 1.2 when it does not.",
       convergence_figure(study));
  show("gabors", "Receptive fields",
       "Gabor fits to the converged basis functions. Tuning and size are shown for the fields "
       "above the dashed line.",
       gabor_figure(study));
}

}  // namespace qcortex::host::paper
