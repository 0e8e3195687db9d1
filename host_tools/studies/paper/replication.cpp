#include "host_tools/studies/paper/replication.hpp"

#include <cmath>

#include "host_tools/model/batch.hpp"
#include "host_tools/numerics/analysis/similarity.hpp"
#include "host_tools/numerics/analysis/statistics.hpp"
#include "host_tools/numerics/reference/descent.hpp"
#include "host_tools/numerics/reference/objectives.hpp"
#include "host_tools/numerics/reference/rule.hpp"
#include "host_tools/studies/training.hpp"
#include "host_tools/support/jobs.hpp"

namespace qcortex::host::paper {
namespace {

double radius_of(const Vector& field, int side) {
  if (field.isZero(0)) return 0;
  const Matrix energy = field.cwiseAbs2().reshaped(side, side) / field.squaredNorm();
  const Vector place = Vector::LinSpaced(side, 0, side - 1);
  const auto variance = [&](const Vector& shares) {
    return shares.dot(Vector((place.array() - shares.dot(place)).square()));
  };
  return std::sqrt(variance(energy.rowwise().sum()) + variance(energy.colwise().sum().transpose()));
}

/// An elongated Gabor whose trough is clearly deeper than its peak is high.
bool is_dark_line(const Vector& field, const Gabor& fit) {
  return fit.r_squared >= good_gabor_fit && fit.along >= 2 * fit.across &&
         -field.minCoeff() >= 1.25 * field.maxCoeff();
}

double mean_kurtosis(const Sparseness& sparseness) { return sparseness.excess_kurtosis.mean() + 3; }

/// The runs of a study. They share nothing that changes, so any may overlap.
class Runner {
 public:
  Runner(const Dataset& data, const Protocol& protocol)
      : data_(data),
        protocol_(protocol),
        batch_(data.train.data(), protocol.patches, data.train.cols()),
        exact_batch_(batch_.cast<double>()),
        start_(starting_model({batch_settings(probe_objective)})) {
    const Rows first = coefficients_of(start_.weights, batch_);
    all_before_ = density_of(first, all_coefficients);
    small_before_ = density_of(first, small_coefficients);
  }

  Learned start() const { return measured("start", start_); }

  void learn_from_batch(Objective objective, Findings& findings, Runs& runs) const {
    Training training({batch_settings(objective), findings.floating}, batch_, true,
                      protocol_.machine.kernel);
    const auto after = [&](std::uint64_t done) {
      return training.after_patches(done * batch_.rows());
    };
    if (objective == probe_objective) {
      findings.rprop = progress([&](std::uint32_t done) { return after(done).weights; });
    }
    runs.protocol = measured("protocol", after(iterations_for(objective, protocol_.iterations)));
    runs.converged = measured("converged", after(protocol_.converged_iterations(objective)));
    const Matrix& weights = runs.converged.model.weights;
    const Rows last = coefficients_of(weights, batch_);
    runs.all = measure_distribution(objective, weights, last, all_before_, all_coefficients);
    runs.small = measure_distribution(objective, weights, last, small_before_, small_coefficients);
  }

  Learned learn_from_stream(Objective objective, bool floating) const {
    const Design design{defaults(objective, Decorrelation::constraint), floating};
    return measured("streamed",
                    Training(design, view(data_.train), false, protocol_.machine.kernel).finish());
  }

  Learned learn_under_weak_penalty(bool floating) const {
    Settings settings = batch_settings(probe_objective);
    settings.lambda /= weakening;
    Training training({settings, floating}, batch_, true, protocol_.machine.kernel);
    return measured("weak", training.after_patches(protocol_.iterations * batch_.rows()));
  }

  Curve descend(double growth) const {
    reference::ScaledDescent descent(growth);
    Matrix weights = start_.weights;
    std::uint32_t done = 0;
    return progress([&](std::uint32_t wanted) {
      for (; done < wanted; ++done) {
        descent.step(weights,
                     reference::sparseness_gradient(probe_objective, weights, exact_batch_) +
                         reference::penalty_gradient(weights, lambda(probe_objective)));
      }
      return weights;
    });
  }

  /// No neuron computes this gradient, so it is handed to the reference's RPROP from outside.
  Learned learn_printed_squares() const {
    Settings settings = batch_settings(Objective::squares);
    settings.window = 1;
    Matrix weights = start_.weights;
    const auto intervene = [&](Stage stage, Matrix& values) {
      if (stage == Stage::settled) weights = values;
      if (stage != Stage::gradient) return;
      values = reference::printed_squares_gradient(weights, exact_batch_) +
               reference::penalty_gradient(weights, lambda(Objective::squares));
    };
    reference::Rule rule(settings, {settings, start_.weights}, 1, intervene);
    const std::vector<float> tick(settings.inputs);
    for (std::uint32_t done = 0; done < protocol_.iterations; ++done) rule.present(tick);
    return measured("printed", {.design = {settings, true},
                                .weights = weights,
                                .steps = {},
                                .counters = rule.state().counters,
                                .state = {}});
  }

 private:
  double lambda(Objective objective) const { return real(batch_settings(objective).lambda); }

  Settings defaults(Objective objective, Decorrelation decorrelation) const {
    const int inputs = static_cast<int>(batch_.cols());
    Settings settings = default_settings(inputs, inputs, Precision::q16, objective, decorrelation);
    settings.seed = protocol_.seed;
    return settings;
  }

  Settings batch_settings(Objective objective) const {
    return full_batch(defaults(objective, Decorrelation::penalty), batch_.rows());
  }

  Learned measured(const char* run, Model model) const {
    model.whitening = data_.whitening;
    const Matrix& weights = model.weights;
    const Sparseness sparseness = neuron_sparseness(weights, view(data_.held_out));
    const ImageFields fields = fit_fields(model, sparseness);
    std::vector<double> radii(weights.rows());
    int dark_lines = 0;
    for (Eigen::Index n = 0; n < weights.rows(); ++n) {
      radii[n] = radius_of(fields.fitted.row(n), fields.side);
      dark_lines += is_dark_line(fields.fitted.row(n), fields.fits[n]) ? 1 : 0;
    }
    return {
        .run = run,
        .model = model,
        .fields = fields,
        .sheet = field_sheet(fields.basis, fields.side),
        .loss = sparseness.loss.mean(),
        .sd = weights.rowwise().norm().mean(),
        .correlation = largest_correlation(weights),
        .r_squared = median(values_of(fields.fits, &Gabor::r_squared)),
        .radius = median(radii),
        .overfit = mean_kurtosis(neuron_sparseness(weights, batch_)) / mean_kurtosis(sparseness),
        .dark_lines = static_cast<double>(dark_lines) / weights.rows()};
  }

  /// The whole objective of `weights_after(iterations)` at a few points of the protocol. It keeps
  /// the best so far, since a point may catch an optimiser in the middle of an overshoot.
  template <class WeightsAfter>
  Curve progress(WeightsAfter weights_after) const {
    constexpr std::uint32_t points = 5;
    Curve curve{Eigen::ArrayXd(points), Eigen::ArrayXd::Constant(points, NAN)};
    for (std::uint32_t point = 0; point < points; ++point) {
      const std::uint32_t done = protocol_.iterations * (point + 1) / points;
      const Matrix weights = weights_after(done);
      const double whole = reference::sparseness(probe_objective, weights, exact_batch_) +
                           reference::penalty(weights, exact_batch_, lambda(probe_objective));
      curve.x[point] = done;
      curve.y[point] = std::fmax(curve.most(), whole);
    }
    return curve;
  }

  const Dataset& data_;
  Protocol protocol_;
  RowsView batch_;
  Matrix exact_batch_;
  Model start_;
  Curve all_before_;  ///< the densities of the coefficients at the start
  Curve small_before_;
};

}  // namespace

std::uint32_t Protocol::converged_iterations(Objective objective) const {
  return std::max(6 * iterations, iterations_for(objective, iterations));
}

Replication run_study(const Dataset& data, const Protocol& protocol) {
  const Runner runner(data, protocol);
  Replication study{protocol, data.whitening};
  Jobs jobs;
  // The longest runs start first, so that the threads finish together: float, and `squares`.
  const auto arithmetics = {&study.arithmetics[1], &study.arithmetics[0]};
  for (Findings* findings : arithmetics) {
    for (std::size_t i = objectives.size(); i-- > 0;) {
      jobs.emplace_back(
          [=, &runner] { runner.learn_from_batch(objectives[i], *findings, findings->runs[i]); });
    }
  }
  jobs.emplace_back([&] { study.printed_squares = runner.learn_printed_squares(); });
  jobs.emplace_back([&] { study.steady_descent = runner.descend(1); });
  jobs.emplace_back([&] { study.adaptive_descent = runner.descend(1.2); });
  for (Findings* findings : arithmetics) {
    jobs.emplace_back(
        [=, &runner] { findings->weak = runner.learn_under_weak_penalty(findings->floating); });
    for (std::size_t i = objectives.size(); i-- > 0;) {
      jobs.emplace_back([=, &runner] {
        findings->runs[i].streamed = runner.learn_from_stream(objectives[i], findings->floating);
      });
    }
  }
  jobs.emplace_back([&] { study.start = runner.start(); });
  run_jobs("runs", jobs, protocol.machine.threads);
  return study;
}

}  // namespace qcortex::host::paper
