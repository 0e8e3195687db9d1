#include "host_tools/model/run/rehearsal.hpp"

#include <algorithm>

#include "host_tools/model/presenter.hpp"
#include "host_tools/numerics/linalg/product.hpp"
#include "host_tools/support/feedback.hpp"

namespace qcortex::host {
namespace {

/// Nothing if it meets sources so faint that the search has to look twice, or none at all.
std::optional<Model> annealed(Feed& feed, const Settings& settings, const Machine& machine) {
  constexpr int faint_tide = 2;
  const auto trainer = make_trainer(Design{settings}, machine);
  Presenter presenter(feed, *trainer);
  Progress progress("rehearsing", 0);
  for (std::uint64_t windows = settings.anneal, done = 0;;) {
    for (; windows > 0; --windows) progress.show(done += presenter.present(settings.window));
    Model model = trainer->model();
    const Schedule& schedule = model.schedule;
    if (schedule.tide >= faint_tide || model.counters.still_windows > 0) return {};
    if (schedule.age >= settings.anneal) return model;
    windows = settings.anneal - schedule.age;
  }
}

/// Whether each neuron of one has its like in the other, but for the jitter of the last steps.
bool agree(const Matrix& one, const Matrix& other, int threads) {
  const double jitter = std::min(0.004 + 0.002 * static_cast<double>(one.cols()), 0.06);
  const Matrix shares = product(one, other.transpose(), threads).cwiseAbs2();
  return shares.rowwise().maxCoeff().minCoeff() > 1 - jitter;
}

}  // namespace

std::optional<Model> rehearse(Feed& feed, const Settings& settings, const Machine& machine) {
  Settings other = settings;
  other.seed = ~settings.seed;
  feed.skip(std::uint64_t{1000} * settings.rows);
  const auto control = annealed(feed, other, machine);
  if (!control) return {};
  feed.skip(0);
  auto own = annealed(feed, settings, machine);
  return own && agree(own->weights, control->weights, machine.threads) ? own : std::nullopt;
}

}  // namespace qcortex::host
