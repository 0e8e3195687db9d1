#include "host_tools/model/run/plan.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "host_tools/model/batch.hpp"
#include "host_tools/model/run/batch_feed.hpp"
#include "host_tools/model/run/rehearsal.hpp"
#include "host_tools/numerics/pca/whitening.hpp"
#include "host_tools/support/error.hpp"
#include "host_tools/support/feedback.hpp"
#include "host_tools/support/quoting.hpp"

namespace qcortex::host {
namespace {

constexpr std::uint64_t patches_per_input = 4000;

/// Weights mean nothing under another whitening.
bool whitenings_clash(const Feed& feed, const Model& saved) {
  return feed.whitening() && saved.whitening && !feed.whitening()->agrees_with(*saved.whitening);
}

/// How many patches a stream gives when the user does not say.
std::uint64_t default_patches(const Feed& feed, const Settings& settings, bool in_order) {
  // Images have no length, and their fields gain from a stretch of the fine phase.
  const std::uint64_t length = feed.length().value_or(patches_per_input * feed.inputs());
  if (is_batch(feed.identity())) return length * iterations_for(settings.objective);
  if (in_order && feed.length()) return length;
  const std::uint64_t whole_windows = (length + settings.window - 1) / settings.window;
  return std::max(patches_to_finish(settings), whole_windows * settings.window);
}

/// The design for this feed, and what its run has been seen to become if it was rehearsed.
std::pair<Design, std::optional<Model>> design_for(Feed& feed, const LearnSettings& wanted,
                                                   const Machine& machine) {
  const std::uint64_t rows = wanted.feed.in_order ? 0 : feed.length().value_or(0);
  const Content content = content_under(feed.whitening().get());
  const Design thorough = make_design(wanted.rule, feed.inputs(), rows, content);
  // Short words need the long fine phase, and `compare` and `sweep` judge them with it.
  if (content != Content::recording || wanted.weights || wanted.rule.window ||
      precision_name(thorough) == "custom") {
    return {thorough, {}};
  }
  const Design brief = make_design(wanted.rule, feed.inputs(), rows, Content::clear_sources);
  // Fewer neurons than inputs never agree, and a wide layer's search outlasts any annealing.
  const Settings& s = brief.settings;
  if (s.anneal >= thorough.settings.anneal || s.neurons < s.inputs || s.inputs > 144) {
    return {thorough, {}};
  }
  auto rehearsed = rehearse(feed, s, machine);
  return {rehearsed ? brief : thorough, brief.floating ? std::nullopt : std::move(rehearsed)};
}

/// Moves the feed to the next patch to learn, and sets the bookmark.
Plan with_goal(Plan plan, const LearnSettings& wanted, const FeedSettings& settings) {
  if (wanted.patches && wanted.iterations) fail("give `patches` or `iterations`, not both");
  plan.limit = wanted.most_patches.value_or(plan.limit);
  Feed& feed = *plan.feed;
  const Settings& rule = plan.start.design.settings;
  const std::uint64_t learned = plan.start.counters.patches;
  Bookmark& bookmark = plan.start.bookmark;

  const std::uint64_t usual = default_patches(feed, rule, settings.in_order);

  feed.ask_for_distinct(distinct_patches_needed(rule));
  const bool goal_stands =
      bookmark.stream == feed.identity() &&
      (learned < bookmark.goal || plan.start.counters.updates < bookmark.updates);
  if (feed.is_pipe()) {
    bookmark = {"", learned, Bookmark::endless};
  } else if (bookmark.stream == feed.identity()) {
    feed.skip(learned - bookmark.start);
    if (!goal_stands) bookmark.goal = std::max(learned, bookmark.start + usual);
  } else {
    if (learned > 0)
      note("the input or its options differ from the model's last, so it is read from its start");
    bookmark = {feed.identity(), learned, learned + usual};
  }
  bookmark.raw = feed.is_raw();
  bookmark.in_order = settings.in_order;
  if (wanted.patches || wanted.iterations) {
    bookmark.goal = wanted.patches.value_or(learned);
    bookmark.updates = wanted.iterations.value_or(0);
    bookmark.to_convergence = false;
  } else if (!goal_stands) {
    bookmark.to_convergence = !(settings.in_order && feed.length());
  }
  if (learned > 0 && learned >= bookmark.goal && patches_past_goal(plan.start) == 0) {
    note(fmt::format("the model has learned {} patches already; give a larger `patches` to go on",
                     learned));
  }
  return plan;
}

}  // namespace

std::uint64_t patches_past_goal(const Model& model) {
  const Bookmark& bookmark = model.bookmark;
  const Counters& counters = model.counters;
  const std::uint64_t window = model.design.settings.window;
  if (counters.still_windows > counters.patches / window / 10 * 9 + 100)
    return 0;  // it never would
  if (counters.updates < bookmark.updates) {
    return (bookmark.updates - counters.updates) * window - counters.patches % window;
  }
  return bookmark.to_convergence && !model.keeps_moving() ? model.patches_left() : 0;
}

void Plan::skip_rehearsed() {
  if (!rehearsed || rehearsed->counters.patches > std::min(start.bookmark.goal, limit)) return;
  rehearsed->whitening = start.whitening;
  rehearsed->bookmark = start.bookmark;
  start = *std::exchange(rehearsed, std::nullopt);
  feed->skip(start.counters.patches);
}

Plan fresh_plan(const LearnSettings& wanted, const Machine& machine) {
  FeedSettings settings = wanted.feed;
  settings.seed = wanted.rule.seed.value_or(1);
  settings.plain_pca = wanted.rule.batch;
  auto feed = open_feed(settings);
  auto [design, rehearsed] = design_for(*feed, wanted, machine);
  if (wanted.rule.batch) {
    const bool whole_file = feed->length() && !wanted.rule.window;
    if (whole_file && *feed->length() > max_window) {
      note(fmt::format("the batch holds {} of the {} rows", max_window, *feed->length()));
    }
    feed = batch_feed(*feed, whole_file ? max_window : design.settings.window);
    design.settings.window = *feed->length();
  }
  Model start = starting_model(design, wanted.weights ? &*wanted.weights : nullptr);
  start.whitening = feed->whitening();
  Plan plan{std::move(feed), std::move(start), !wanted.weights};
  plan.rehearsed = std::move(rehearsed);
  return with_goal(std::move(plan), wanted, settings);
}

Plan resumed_plan(const LearnSettings& wanted, Model saved, const std::string& name) {
  FeedSettings settings = wanted.feed;
  require_same_design(wanted.rule, saved.design);
  settings.seed = saved.design.settings.seed;
  settings.plain_pca = is_batch(saved.bookmark.stream);
  settings.in_order = settings.in_order || saved.bookmark.in_order;
  settings.must_be_white = !saved.bookmark.raw;  // a later session drifts, as a pipe may
  settings.may_whiten = false;
  const bool carries_whitening =
      settings.paths == std::vector<std::string>{"-"} && settings.dim == 0;
  const bool undecided =
      !carries_whitening && settings.whitening.empty() && settings.whitened_by.empty();
  if (!undecided) settings.pca = {};
  const auto apply_saved_whitening = [&] {
    settings.whitening = name;
    settings.loaded_whitening = saved.whitening;
    settings.pca = {};
  };
  if (undecided && saved.bookmark.raw) apply_saved_whitening();
  auto feed = open_feed(settings);
  if (undecided && !feed->is_pipe() && whitenings_clash(*feed, saved)) {  // other images
    apply_saved_whitening();
    feed = open_feed(settings);
  }
  if (whitenings_clash(*feed, saved)) {
    fail("{} was learned with another whitening; to use that one, give `whitening` {}", name,
         shell_quoted(name));
  }
  if (feed->inputs() != saved.design.settings.inputs) {
    fail("{} has {} inputs, but these patches have {}", name, saved.design.settings.inputs,
         feed->inputs());
  }
  if (is_batch(saved.bookmark.stream)) {
    feed = batch_feed(*feed, saved.design.settings.window);
  } else if (wanted.rule.batch) {
    fail("{} was not learned with `batch`; to start from its weights, use `weights`", name);
  }
  if (!saved.whitening) saved.whitening = feed->whitening();
  const bool numbered = !saved.outputs.empty();
  return with_goal({std::move(feed), std::move(saved), numbered}, wanted, settings);
}

}  // namespace qcortex::host
