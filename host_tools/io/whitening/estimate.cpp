#include "host_tools/io/whitening/estimate.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "host_tools/io/checks/freeze_finder.hpp"
#include "host_tools/io/checks/glitch_finder.hpp"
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
  if (result.kept() < components) {
    note(fmt::format("the data have only {} real dimensions of {} ({}), so {} components are kept",
                     result.dropped + result.kept(), result.raw(),
                     std::cmp_less_equal(result.samples, result.raw())
                         ? "there are too few samples for more"
                         : "some columns are constant, or combinations of others",
                     result.kept()));
  }
  return result;
}

/// The variance of the error made in storing these values with a fixed number of digits or bits.
double storage_noise(Vector values) {
  std::sort(values.begin(), values.end());
  double step = 0;
  for (Index i = 1; i < values.size(); ++i) {
    const double gap = values[i] - values[i - 1];
    if (gap > 0 && (step == 0 || gap < step)) step = gap;
  }
  return step * step / 12;
}

/// What one reading of a recording finds.
struct Survey {
  Moments moments;
  Stretches frozen;
  Stretches glitches;
};

template <class Scalar>
Survey survey(SignalSource& source, int threads) {
  const SignalInfo& info = source.info();
  const Index block_rows = std::clamp((1 << 19) / info.columns, 256, 2048);
  MomentSum<Scalar> sum(info.columns, threads);
  Eigen::RowVectorXd shift;
  Vector stored = Vector::Zero(info.columns);
  FreezeFinder freezes;
  GlitchFinder glitches;
  Progress progress("samples", info.rows.value_or(0));
  for (std::uint64_t done = 0;;) {
    const MatrixView rows = source.next_exact(block_rows);
    if (rows.rows() == 0 && done == 0) fail("{} holds no samples", info.name);
    if (rows.rows() == 0) break;
    if (done == 0) {
      shift = rows.colwise().mean();
      // Single precision has more noise of its own than any usual storage.
      for (int j = 0; std::is_same_v<Scalar, double> && j < info.columns; ++j) {
        stored[j] = storage_noise(rows.col(j));
      }
    }
    sum.add(rows.rows(), [&](Index first, Eigen::Ref<Block<Scalar>> out) {
      for (Index i = 0; i < out.rows(); ++i) {
        out.row(i) = (rows.row(first + i) - shift).template cast<Scalar>();
      }
    });
    freezes.add(rows);
    glitches.add(rows);
    progress.show(done += rows.rows());
  }
  Moments moments = sum.finish(shift.transpose());
  // Counts and on-off channels have wide steps that are signal, so a step counts only so far.
  stored = stored.cwiseMin(3e-5 * moments.covariance.diagonal());
  const Vector last_bit = (std::numeric_limits<double>::epsilon() * moments.mean).cwiseAbs2();
  moments.noise = moments.noise.cwiseMax(stored).cwiseMax(last_bit);
  return {std::move(moments), freezes.finish(), glitches.finish()};
}

/// Reads the source again without its frozen stretches and glitches, if it has any.
Moments signal_moments(SignalSource& source, bool is_pipe, int threads) {
  const SignalInfo& info = source.info();
  const auto read = info.columns <= most_exact_columns ? survey<double> : survey<float>;
  Excerpt sound(source);
  Survey found = read(sound, threads);
  const auto leave_out = [&](const Stretches& faulty, std::string_view kind) {
    if (faulty.empty()) return;
    if (is_pipe) {
      note(fmt::format("{} has {}; only from a file can such rows be left out", info.name,
                       describe(faulty, kind)));
      return;
    }
    note(fmt::format("{}: left out {}", info.name, describe(sound.leave_out(faulty), kind)));
    found = read(sound, threads);
  };
  leave_out(found.frozen, "frozen");
  leave_out(found.glitches, "far outlying");
  return std::move(found.moments);
}

Moments patch_moments(PatchSampler& sampler, std::uint64_t patches, int threads) {
  const int side = sampler.side();
  const Eigen::VectorXf shift =
      Eigen::VectorXf::Constant(side * side, sampler.first_patch().mean());
  MomentSum<float> sum(side * side, threads);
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
  const int side = sampler.side();
  const int drop = settings.drop.value_or(1);
  const int components = wanted_components(settings, side * side, drop, paper_components);
  const double sd = settings.window.value_or(side / 2.0);
  const Vector window = gaussian_window(side, sd);

  std::optional<Whitening> result;
  if (estimate == Estimate::stationary && sampler.has_large_images()) {
    result = solve_stationary(patch_moments(sampler, stationary_patches, threads), side, window,
                              drop, components, threads);
  }
  if (!result) {
    result = solve(patch_moments(sampler, settings.patches.value_or(paper_patches), threads),
                   window, drop, components, threads);
  }
  result->side = side;
  result->window = sd;
  result->log = input.log;
  result->deep = !input.log && sampler.has_deep_images();
  result->seed = sampler.seed();
  return *std::move(result);
}

Whitening whiten_signals(SignalSource& source, const PcaSettings& settings,
                         const InputSettings& input, bool is_pipe, int threads) {
  const SignalInfo& info = source.info();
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
  Moments moments = signal_moments(source, is_pipe, threads);
  if (std::cmp_less(moments.count, info.columns) && !settings.components) {
    fail(
        "{} has {} samples of {} channels. If each row is a channel, add `transpose`; if not, "
        "choose fewer `components` than samples",
        info.name, moments.count, info.columns);
  }
  Whitening result =
      solve(std::move(moments), Vector::Ones(info.columns), drop, components, threads);
  result.columns = input.columns;
  result.channels = info.column_names;
  return result;
}

}  // namespace qcortex::host
