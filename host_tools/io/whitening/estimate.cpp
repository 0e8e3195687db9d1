#include "host_tools/io/whitening/estimate.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <limits>
#include <utility>

#include "host_tools/io/checks/drift.hpp"
#include "host_tools/io/checks/rounding.hpp"
#include "host_tools/numerics/linalg/product.hpp"
#include "host_tools/numerics/pca/pca.hpp"
#include "host_tools/numerics/pca/stationary.hpp"
#include "host_tools/support/error.hpp"
#include "host_tools/support/feedback.hpp"
#include "qcortex/settings.hpp"

namespace qcortex::host {
namespace {

using Eigen::Index;

constexpr int paper_components = 99;
constexpr int colour_components = 160;
constexpr std::uint64_t stationary_patches = 16'000;

/// How many components to look for.
int wanted_components(const PcaSettings& settings, int raw, int drop, int usual) {
  if (drop + settings.components.value_or(1) > raw) {
    fail("a sample has {} values: too few to drop {} components and keep {}", raw, drop,
         settings.components.value_or(1));
  }
  return settings.components.value_or(std::min(usual, raw - drop));
}

Whitening solve(Moments moments, const Vector& window, int drop, int components, int threads) {
  if (!moments.covariance.allFinite()) fail("the values are too large to be squared; rescale them");
  Whitening result = principal_components(std::move(moments), window, drop, components, threads);
  if (result.kept() == 0) {
    fail("nothing is left to whiten: the {} samples {}", result.samples,
         result.dropped == 0 ? "are all the same" : "vary only along the components to `drop`");
  }
  return result;
}

void note_missing_dimensions(const Whitening& result, int components) {
  if (result.kept() == components) return;
  note(fmt::format("the data have only {} real dimensions of {} ({}), so {} components are kept",
                   result.dropped + result.kept(), result.raw(),
                   std::cmp_less_equal(result.samples, result.raw())
                       ? "there are too few samples for more"
                       : "some columns are constant, or combinations of others",
                   result.kept()));
}

/// Adds the rounding of the stored values to the noise, unless no direction is that faint.
void add_storage_noise(Moments& moments, SignalSource& stored) {
  // Counts and on-off channels have wide steps that are signal, so a step counts only so far.
  const Vector most = 3e-5 * moments.covariance.diagonal();
  Matrix margin = moments.covariance;
  margin.diagonal() -= 4 * most;
  if (margin.llt().info() == Eigen::Success) return;
  moments.noise = moments.noise.cwiseMax(rounding_noise(stored).cwiseMin(most));
}

template <class Scalar>
Moments signal_moments(Screening& recording, int threads) {
  SignalSource& source = recording.rows();
  MomentSum<Scalar> sum(source.info().columns, threads);
  source.seek(0);
  const Centring centring(source.next_exact(512).colwise().mean());
  const auto add = [&](const AnyRows& rows, std::uint64_t /*first*/) {
    sum.add(rows.rows(), [&](Index first, auto out) { centring.apply(rows, first, out); });
  };
  for_each_block(source, &SignalSource::next_stored, add, Reach::threads);
  Moments moments = sum.finish(centring.mean.transpose());
  const Vector last_bit = (std::numeric_limits<double>::epsilon() * moments.mean).cwiseAbs2();
  moments.noise = moments.noise.cwiseMax(last_bit);
  // Single precision has more noise of its own than any usual storage.
  if (std::is_same_v<Scalar, double>) add_storage_noise(moments, recording.unfiltered());
  return moments;
}

Vector mean_of(SignalSource& source) {
  Vector sums = Vector::Zero(source.info().columns);
  for_each_block(source, &SignalSource::next_exact,
                 [&](MatrixView rows, std::uint64_t /*first*/) { sums += rows.colwise().sum(); });
  return sums / source.info().rows.value_or(1);
}

Whitening signal_pca(Screening& recording, int drop, int components, int threads) {
  const int channels = recording.rows().info().columns;
  Moments moments = needs_doubles(channels, components) ? signal_moments<double>(recording, threads)
                                                        : signal_moments<float>(recording, threads);
  // Where some components must go, a channel's units should not decide which.
  const Eigen::ArrayXd variances = moments.covariance.diagonal();
  Vector gains = Vector::Ones(channels);
  if (components < channels) {
    gains = (variances > 3 * moments.noise.array()).select(variances.rsqrt(), 1);
  }
  return solve(std::move(moments), gains, drop, components, threads);
}

/// The block of the highpass that is asked for, or that goes with the kind of recording.
std::optional<int> chosen_highpass(const PcaSettings& settings, const SignalInfo& info) {
  constexpr double eeg_hertz = 1;
  const auto rate = settings.sample_rate ? settings.sample_rate
                    : info.sample_rate   ? info.sample_rate
                                         : info.implied_rate;
  if (!settings.highpass) {
    if (info.eeg && rate > 16 * eeg_hertz) return highpass_block(eeg_hertz, *rate);
    return {};
  }
  if (settings.highpass == 0) return 0;
  if (!rate) fail("`highpass` needs a sample rate, and {} has none: give `sample_rate`", info.name);
  return highpass_block(*settings.highpass, *rate);
}

Moments patch_moments(PatchSampler& sampler, std::uint64_t patches, int threads) {
  const int side = sampler.side();
  const auto size = static_cast<int>(sampler.first_patch().size());
  const Eigen::VectorXf shift = Eigen::VectorXf::Constant(size, sampler.first_patch().mean());
  MomentSum<float> sum(size, threads);
  sampler.draw(0, patches, [&](std::span<const Spot> spots) {
    sum.add(std::ssize(spots), [&](Index first, Eigen::Ref<Rows> out) {
      for (Index i = 0; i < out.rows(); ++i) {
        cut_patch(spots[first + i], side, shift.data(), out.row(i).data());
      }
    });
  });
  return sum.finish(shift.cast<double>());
}

/// Nothing unless it whitens the patches themselves, which synthetic or blurred images can prevent.
std::optional<Whitening> solve_stationary(const Moments& moments, int side, const Vector& window,
                                          int drop, int components, int threads) {
  if (!moments.covariance.allFinite()) return {};
  Whitening result =
      principal_components(stationary_moments(moments, side), window, drop, components, threads);
  if (result.kept() < components) return {};
  const Matrix white =
      product(product(result.whitening, moments.covariance), result.whitening.transpose());
  if (!((white - Matrix::Identity(components, components)).cwiseAbs().maxCoeff() < 0.25)) return {};
  return result;
}

}  // namespace

Whitening whiten_images(PatchSampler& sampler, const PcaSettings& settings,
                        const InputSettings& input, int threads, Estimate estimate) {
  if (settings.highpass || settings.sample_rate) {
    fail("`highpass` and `sample_rate` are for signals, and the input holds images");
  }
  const int side = sampler.side();
  const int drop = settings.drop.value_or(1);
  const bool grey = sampler.bands() == 1;
  const int raw = side * side * sampler.bands();
  if (raw > most_raw_inputs) fail("with `colour`, `patch_size` is at most 36");
  const int components =
      wanted_components(settings, raw, drop, grey ? paper_components : colour_components);
  const double sd = settings.window.value_or(side / 2.0);
  const Vector window = gaussian_window(side, sampler.bands(), sd);

  std::optional<Whitening> result;
  if (estimate == Estimate::stationary && grey && sampler.has_large_images()) {
    result = solve_stationary(patch_moments(sampler, stationary_patches, threads), side, window,
                              drop, components, threads);
  }
  if (!result) {
    result = solve(patch_moments(sampler, settings.patches.value_or(paper_patches), threads),
                   window, drop, components, threads);
    note_missing_dimensions(*result, components);
  }
  result->side = side;
  result->bands = sampler.bands();
  result->window = sd;
  result->log = input.log;
  result->deep = !input.log && sampler.has_deep_images();
  result->seed = sampler.seed();
  return *std::move(result);
}

Whitening whiten_signals(Screening& recording, const PcaSettings& settings,
                         const InputSettings& input, int threads) {
  const SignalInfo& info = recording.unfiltered().info();
  if (settings.side || settings.window || settings.patches) {
    fail("`patch_size`, `window_sd` and `patches` are for images, and {} holds signals", info.name);
  }
  if (info.columns > most_raw_inputs) {
    fail(
        "{} has {} columns, and at most {} can be whitened; if each row is a channel, add "
        "`transpose`",
        info.name, info.columns, most_raw_inputs);
  }
  const int drop = settings.drop.value_or(0);
  const int components = wanted_components(settings, info.columns, drop, max_inputs);
  if (std::cmp_less(recording.length(), info.columns) && !settings.components) {
    fail(
        "{} has {} samples of {} channels. If each row is a channel, add `transpose`; if not, "
        "choose fewer `components` than samples",
        info.name, recording.length(), info.columns);
  }
  const std::optional<int> chosen = chosen_highpass(settings, info);
  recording.leave_out_faults_and_drift(chosen.value_or(0));
  Whitening result = signal_pca(recording, drop, components, threads);
  const int block = chosen ? *chosen : find_drift(recording.rows(), result, threads);
  if (!chosen && block != 0) {
    note(
        fmt::format("{}: its baselines drift, so what is slower than about {} rows is not learned "
                    "from; `highpass` 0 keeps it",
                    info.name, 3 * block));
    recording.leave_out_faults_and_drift(block);
    result = signal_pca(recording, drop, components, threads);
  }
  note_missing_dimensions(result, components);
  result.highpass = block;
  if (block != 0) result.mean = mean_of(recording.unfiltered());
  result.columns = input.columns;
  result.channels = info.column_names;
  return result;
}

}  // namespace qcortex::host
