#include "host_tools/model/run/rehearsal.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "host_tools/model/presenter.hpp"
#include "host_tools/numerics/linalg/product.hpp"
#include "host_tools/support/parallel.hpp"

namespace qcortex::host {
namespace {

/// Nothing if it meets sources so faint that the search has to look twice, or none at all.
std::optional<Model> annealed(Feed& feed, const Settings& settings, const Machine& machine) {
  constexpr int faint_tide = 2;
  const auto trainer = make_trainer(Design{settings}, machine);
  Presenter presenter(feed, *trainer);
  for (std::uint64_t windows = settings.anneal;;) {
    presenter.present(windows * settings.window);
    Model model = trainer->model();
    const Schedule& schedule = model.schedule;
    if (schedule.tide >= faint_tide || model.counters.still_windows > 0) return {};
    if (schedule.age >= settings.anneal) return model;
    windows = settings.anneal - schedule.age;
  }
}

/// Whether each neuron of one has its like in the other, but for the jitter of the last steps.
bool agree(const Matrix& one, const Matrix& other) {
  const double jitter = std::min(0.004 + 0.002 * static_cast<double>(one.cols()), 0.06);
  const Matrix shares = product(one, other.transpose()).cwiseAbs2();
  return shares.rowwise().maxCoeff().minCoeff() > 1 - jitter;
}

}  // namespace

std::optional<Model> rehearse(Feed& feed, const Settings& settings, Machine machine) {
  // The control makes do with the first pool. If there are more, it must be done before they come.
  const RowsView pool = feed.next().rows;
  feed.skip(0);
  const bool side_by_side = std::cmp_equal(pool.rows(), settings.rows) && machine.threads > 1 &&
                            settings.inputs > 4;  // or a run is over before a thread has started
  if (side_by_side) machine.threads /= 2;
  Settings other = settings;
  other.seed = ~settings.seed;
  std::array<std::optional<Model>, 2> runs;
  parallel_for(runs.size(), side_by_side ? 2 : 1, [&](std::size_t run) {
    runs[run] = run == 0 ? annealed(*feed_from_rows(pool, other.seed, false), other, machine)
                         : annealed(feed, settings, machine);
  });
  feed.skip(0);
  auto& [control, own] = runs;
  return control && own && agree(own->weights, control->weights) ? std::move(own) : std::nullopt;
}

}  // namespace qcortex::host
