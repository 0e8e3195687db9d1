#include "host_tools/studies/paper/figures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "host_tools/studies/report/sheet.hpp"

namespace qcortex::host::paper {
namespace {

/// An objective has one colour throughout.
Series line(Objective objective, const Curve& curve) {
  return {definition(objective).name, curve.x, curve.y, Mark::line, static_cast<int>(objective)};
}

Axis coefficient_axis(Grid grid, std::string label = "Coefficient a") {
  return {std::move(label), Scale::linear, -grid.reach, grid.reach};
}

using CurveOf = std::function<Curve(const Findings&, Objective)>;

/// Adds `frame` once for each arithmetic, with a line for each objective that has a curve.
void add_pair(std::vector<Plot>& panels, const Replication& study, const Plot& frame,
              const CurveOf& curve_of) {
  for (const Findings& findings : study.arithmetics) {
    Plot& plot = panels.emplace_back(frame);
    plot.title += findings.name;
    for (const Objective objective : objectives) {
      const Curve curve = curve_of(findings, objective);
      if (!curve.x.empty()) plot.series.push_back(line(objective, curve));
    }
  }
}

Svg pair(const Replication& study, const Plot& frame, const CurveOf& curve_of) {
  std::vector<Plot> panels;
  add_pair(panels, study, frame, curve_of);
  return draw_panels(panels);
}

Svg objective_figure(const Replication& study) {
  constexpr Grid grid{all_coefficients.reach, 64};
  return pair(study, {"", coefficient_axis(grid), {"Objective, scaled"}},
              [=](const Findings& findings, Objective objective) {
                if (!is_pointwise(objective)) return Curve{};
                const auto curve = findings.floating ? objective_curve : objective_curve_from_table;
                return curve(objective, grid).scaled();
              });
}

Svg effective_figure(const Replication& study) {
  return pair(study, {"", coefficient_axis(all_coefficients), {"Effective objective, scaled"}},
              [](const Findings& findings, Objective objective) {
                return findings.of(objective).all.effective.scaled();
              });
}

Svg change_figure(const Replication& study) {
  std::vector<Plot> panels;
  for (const Objective objective : objectives) {
    Plot plot{definition(objective).name, coefficient_axis(all_coefficients), {"d(a)"}};
    for (const Findings& findings : study.arithmetics) {
      const Distribution& all = findings.of(objective).all;
      const Curve effective = all.effective.scaled(all.change.least(), all.change.most());
      plot.series.push_back({fmt::format("d(a), {}", findings.name), all.change.x, all.change.y,
                             Mark::line, static_cast<int>(objective), findings.floating});
      if (!is_pointwise(objective)) continue;
      plot.series.push_back({findings.floating ? "" : "effective objective", effective.x,
                             effective.y, Mark::line, grey, findings.floating});
    }
    panels.push_back(std::move(plot));
  }
  return draw_panels(panels);
}

Svg histogram_figure(const Replication& study) {
  std::vector<Plot> panels;
  add_pair(
      panels, study,
      {"All coefficients, ", coefficient_axis(all_coefficients), {"Density", Scale::log10}},
      [](const Findings& findings, Objective which) { return findings.of(which).all.density; });
  add_pair(
      panels, study, {"Small coefficients, ", coefficient_axis(small_coefficients), {"Density"}},
      [](const Findings& findings, Objective which) { return findings.of(which).small.density; });
  return draw_panels(panels, 2);
}

Svg small_change_figure(const Replication& study) {
  std::vector<Plot> panels;
  add_pair(
      panels, study, {"A. ", coefficient_axis(small_coefficients), {"d(a)"}},
      [](const Findings& findings, Objective which) { return findings.of(which).small.change; });
  add_pair(panels, study,
           {"B. Aligned, ",
            coefficient_axis(small_coefficients, "Distance from the maximum"),
            {"d(a) less its maximum"}},
           [](const Findings& findings, Objective objective) {
             return findings.of(objective).small.change.aligned();
           });
  return draw_panels(panels, 2);
}

TitledSheet sheet(const Replication& study, std::string title, const Fields& fields) {
  return {std::move(title), field_sheet(fields.basis, study.whitening->side)};
}

Svg batch_sheets(const Replication& study) {
  std::vector<TitledSheet> sheets;
  for (const Objective objective : objectives) {
    for (const auto stage : {&Runs::protocol, &Runs::converged}) {
      for (const Findings& findings : study.arithmetics) {
        const Learned& learned = findings.of(objective).*stage;
        const bool went_on = learned.model.counters.updates !=
                             findings.of(objective).protocol.model.counters.updates;
        if (stage == &Runs::converged && !went_on) continue;
        const std::string title = fmt::format("{}, {} iterations, {}", definition(objective).name,
                                              learned.model.counters.updates, findings.name);
        sheets.push_back(sheet(study, title, learned.fields));
      }
    }
  }
  return draw_sheets(sheets, 4);
}

Svg streamed_sheets(const Replication& study) {
  std::vector<TitledSheet> sheets;
  for (const Objective objective : objectives) {
    for (const Findings& findings : study.arithmetics) {
      sheets.push_back(sheet(study,
                             fmt::format("{}, {}", definition(objective).name, findings.name),
                             findings.of(objective).streamed.fields));
    }
  }
  return draw_sheets(sheets, 4);
}

Svg control_sheets(const Replication& study) {
  std::vector<TitledSheet> sheets{sheet(study, "before learning", study.start)};
  for (const Findings& findings : study.arithmetics) {
    const std::string title = fmt::format("{}, lambda / {}, {}", definition(probe_objective).name,
                                          weakening, findings.name);
    sheets.push_back(sheet(study, title, findings.weak.fields));
  }
  sheets.push_back(sheet(study, "squares as printed, float", study.printed_squares.fields));
  return draw_sheets(sheets, 4);
}

Svg convergence_figure(const Replication& study) {
  Plot plot{definition(probe_objective).name, {"Iterations"}, {"Whole objective"}};
  const auto add = [&](const std::string& label, const Curve& curve, int colour, bool floating) {
    plot.series.push_back({label, curve.x, curve.y, Mark::line_and_points, colour, floating});
  };
  for (const Findings& findings : study.arithmetics) {
    add(fmt::format("RPROP, {}", findings.name), findings.rprop, blue, findings.floating);
  }
  add("descent, stable scale", study.steady_descent, red, true);
  add("descent, adaptive scale", study.adaptive_descent, green, true);
  return draw(plot);
}

/// Adds a point for each field that is a Gabor.
template <class X, class Y>
void add_gabors(std::vector<Plot>& panels, const Findings& findings, Plot plot, X x, Y y) {
  for (const Objective objective : objectives) {
    Curve points;
    for (const Gabor& fit : findings.of(objective).converged.fields.fits) {
      if (fit.r_squared >= good_gabor_fit) points.add(std::invoke(x, fit), std::invoke(y, fit));
    }
    plot.series.emplace_back(line(objective, points)).mark = Mark::points;
  }
  plot.title += findings.name;
  panels.push_back(std::move(plot));
}

Curve ranked_fits(const Fields& fields) {
  std::vector<Gabor> fits = fields.fits;
  std::ranges::sort(fits, std::greater{}, &Gabor::r_squared);
  Curve curve;
  for (const Gabor& fit : fits) curve.add(static_cast<double>(curve.x.size() + 1), fit.r_squared);
  return curve;
}

Svg gabor_figure(const Replication& study) {
  const Curve chance = ranked_fits(study.start);
  std::vector<Plot> panels;
  add_pair(panels, study,
           {.title = "Fit, ",
            .x = {"Neurons, best first"},
            .y = {"R²", Scale::linear, 0, 1},
            .series = {{"before learning", chance.x, chance.y, Mark::line, grey}},
            .y_guides = {{"", good_gabor_fit}}},
           [](const Findings& findings, Objective objective) {
             return ranked_fits(findings.of(objective).converged.fields);
           });
  for (const Findings& findings : study.arithmetics) {
    add_gabors(
        panels, findings,
        {"Tuning, ", {"Orientation (°)", Scale::linear, 0, 180}, {"Peak frequency (cycles/px)"}},
        &Gabor::orientation, &Gabor::peak_frequency);
  }
  for (const Findings& findings : study.arithmetics) {
    add_gabors(panels, findings,
               {"Size, ",
                {"SD across the stripes (px)", Scale::log2},
                {"SD along them (px)", Scale::log2}},
               &Gabor::across, &Gabor::along);
  }
  return draw_panels(panels, 2);
}

}  // namespace

std::vector<PaperFigure> draw_figures(const Replication& study) {
  return {
      {"figure1", "Figure 1. The objectives",
       "The five pointwise objectives, each scaled to run from 0 to 1. The q16 curves are running "
       "sums of the integer drive tables with which the neurons learn.",
       objective_figure(study)},
      {"figure2", "Figure 2. The effective objectives",
       "What one more coefficient at a adds to sparseness and decorrelation together, at "
       "convergence. Its share of the variance adds a parabola to figure 1.",
       effective_figure(study)},
      {"figure3", "Figure 3. What learning does to the coefficients",
       "d(a) is the log of the share of coefficients at a after learning over that before, pooled "
       "over neurons. The effective objective is scaled to the same interval; squares has none.",
       change_figure(study)},
      {"figure3-histograms", "", "The coefficients after learning.", histogram_figure(study)},
      {"figure4", "Figure 4. Small coefficients",
       "A: d(a) near zero. B: the same curves, moved so that their maxima meet.",
       small_change_figure(study)},
      {"figure5", "Figure 5. Basis functions",
       "Left: after the paper's iterations. Right: the same runs at convergence. Each tile is one "
       "neuron, scaled on its own, with zero as mid-grey.",
       batch_sheets(study)},
      {"figure5-streamed", "",
       "The streaming rule with the defaults of qcortex learn. It limits contrast and sees more "
       "different patches than the batch holds, which keeps the moments from fitting single ones.",
       streamed_sheets(study)},
      {"figure5-controls", "",
       "The starting weights, a penalty that is too weak, and squares with covariances in place of "
       "correlation coefficients.",
       control_sheets(study)},
      {"convergence", "RPROP against scaled gradient descent",
       "The best sum of sparseness and decorrelation on the batch so far, from the same start; "
       "higher is better. Descent moves by the gradient times one scale, which halves when the "
       "gradient turns back. The adaptive scale also grows by 1.2 when it does not.",
       convergence_figure(study)},
      {"gabors", "Receptive fields",
       "Gabor fits to the converged basis functions. Tuning and size are shown for the fields "
       "above the dashed line.",
       gabor_figure(study)},
  };
}

}  // namespace qcortex::host::paper
