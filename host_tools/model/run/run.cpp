#include "host_tools/model/run/run.hpp"

#include <algorithm>
#include <chrono>

#include "host_tools/model/numbering.hpp"
#include "host_tools/model/presenter.hpp"
#include "host_tools/model/run/cautions.hpp"
#include "host_tools/support/error.hpp"
#include "host_tools/support/feedback.hpp"

namespace qcortex::host {
namespace {

/// How many patches to present between two looks at the clock. It adapts, since a board is
/// thousands of times slower than the host.
class Stride {
 public:
  explicit Stride(std::uint64_t window) : window_(window) {}

  /// The count of patches at which to stop next, at the end of a window if the stride allows.
  std::uint64_t stop_after(std::uint64_t learned) {
    const auto now = Clock::now();
    const bool quick = now - last_ < std::chrono::milliseconds(quick_milliseconds);
    patches_ = std::clamp<std::uint64_t>(quick ? patches_ * 2 : patches_ / 2, 128, 16384);
    last_ = now;
    const std::uint64_t stop = learned + patches_;
    return patches_ >= window_ ? stop - stop % window_ : stop;
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr int quick_milliseconds = 100;

  std::uint64_t window_;
  std::uint64_t patches_ = 512;
  Clock::time_point last_ = Clock::now();
};

}  // namespace

RunResult run_plan(const Plan& plan, Trainer& trainer, ModelSaver* saver, Recording* recording) {
  Bookmark bookmark = plan.start.bookmark;
  const auto labelled = [&](Model model) {
    model.whitening = plan.start.whitening;
    model.bookmark = bookmark;
    if (plan.numbered) number_sources(model);
    return model;
  };
  std::uint64_t& goal = bookmark.goal;
  std::uint64_t learned = plan.start.counters.patches;
  if (learned >= goal && patches_past_goal(plan.start) > 0)
    goal = learned + patches_past_goal(plan.start);
  const bool has_work = learned < goal;
  const bool open_ended = bookmark.to_convergence || bookmark.updates > 0;
  Presenter presenter(*plan.feed, trainer);
  Progress progress("learning", goal == Bookmark::endless ? 0 : goal);
  Stride stride(plan.start.design.settings.window);
  try {
    while (learned < std::min(goal, plan.limit) && !interrupted()) {
      const std::uint64_t due = recording != nullptr ? recording->due() : goal;
      const std::uint64_t stop = std::min({goal, plan.limit, due, stride.stop_after(learned)});
      const std::uint64_t presented = presenter.present_some(stop - learned);
      if (presented == 0) break;
      learned += presented;
      progress.show(learned);
      if (learned == goal && open_ended) {
        Model model = trainer.model();
        model.bookmark = bookmark;
        goal += patches_past_goal(model);
      }
      if (recording != nullptr && learned == due) recording->add(trainer.model());
      if (saver != nullptr && saver->checkpoint_due())
        saver->checkpoint(labelled(trainer.recent_model()));
    }
  } catch (const Error& error) {
    if (saver == nullptr || !saver->has_checkpoint()) throw;
    // Only the input is at fault, so the learner is whole, and nothing need be lost.
    if (presenter.feed_failed()) saver->checkpoint(labelled(trainer.model()));
    fail("{}; {}", error.what(), saver->whereabouts());
  }
  if (has_work && learned == 0) fail("no patch arrived, so nothing was learned or saved");
  RunResult result{labelled(trainer.model()), Ending::goal, {}};
  if (learned < goal) {
    result.ending =
        interrupted() || plan.feed->broke_off() ? Ending::broken_off : Ending::end_of_stream;
  }
  const std::uint64_t heard = result.model.counters.patches;
  result.cautions = cautions(result.model, presenter.sample(),
                             std::min(heard, plan.feed->length().value_or(heard)));
  return result;
}

}  // namespace qcortex::host
