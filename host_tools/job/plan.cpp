#include "host_tools/job/plan.hpp"

#include <algorithm>
#include <optional>

#include "host_tools/job/batch_feed.hpp"
#include "host_tools/learning/batch.hpp"
#include "host_tools/learning/options.hpp"
#include "host_tools/stream/open_feed.hpp"
#include "host_tools/support/console.hpp"
#include "host_tools/support/error.hpp"
#include "host_tools/whitening/whitening.hpp"

namespace qcortex::host {
namespace {

constexpr std::uint64_t patches_per_input = 4000;
constexpr std::int64_t most_patches = std::int64_t{1} << 53;

/// Weights mean nothing under another whitening.
bool whitenings_clash(const Feed& feed, const Model& saved) {
  return feed.whitening() && saved.whitening && !feed.whitening()->agrees_with(*saved.whitening);
}

/// Completes `settings` from the saved model.
Plan resumed(const Arguments& arguments, FeedSettings& settings) {
  if (arguments.has("weights")) fail("give --resume or --weights, not both");
  const std::string path = arguments.text("resume");
  Model saved = load_model(path);
  require_same_design(arguments, saved.design);
  settings.seed = saved.design.settings.seed;
  settings.plain_pca = is_batch(saved.bookmark.stream);
  settings.in_order = settings.in_order || saved.bookmark.in_order;
  settings.must_be_white = !saved.bookmark.raw;  // a later session drifts, as a pipe may
  const bool carries_whitening =
      settings.paths == std::vector<std::string>{"-"} && settings.dim == 0;
  const bool undecided =
      !carries_whitening && settings.whitening.empty() && settings.whitened_by.empty();
  if (undecided && saved.bookmark.raw) settings.whitening = path;
  auto feed = open_feed(settings);
  if (undecided && !feed->is_pipe() && whitenings_clash(*feed, saved)) {  // other images
    settings.whitening = path;
    feed = open_feed(settings);
  }
  if (whitenings_clash(*feed, saved)) {
    fail("{} was learned with another whitening; to use that one, give --whitening {}", path,
         shell_quoted(path));
  }
  if (feed->inputs() != saved.design.settings.inputs) {
    fail("{} has {} inputs, but these patches have {}", path, saved.design.settings.inputs,
         feed->inputs());
  }
  if (is_batch(saved.bookmark.stream)) {
    feed = batch_feed(*feed, saved.design.settings.window);
  } else if (arguments.has("batch")) {
    fail("{} was not learned with --batch; to start from its weights, use --weights", path);
  }
  if (!saved.whitening) saved.whitening = feed->whitening();
  return {std::move(feed), std::move(saved)};
}

Plan fresh(const Arguments& arguments, const FeedSettings& settings) {
  std::optional<Matrix> weights;
  if (arguments.has("weights")) weights = load_weights(arguments.text("weights"));
  auto feed = open_feed(settings);
  Design design = read_design(arguments, feed->inputs());
  if (arguments.has("batch")) {
    const bool whole_file = feed->length() && !arguments.has("window");
    if (whole_file && *feed->length() > max_window) {
      note(fmt::format("the batch holds {} of the {} rows", max_window, *feed->length()));
    }
    feed = batch_feed(*feed, whole_file ? max_window : design.settings.window);
    design.settings.window = *feed->length();
  }
  Model start = starting_model(design, weights ? &*weights : nullptr);
  start.whitening = feed->whitening();
  return {std::move(feed), std::move(start)};
}

/// How many patches a stream gives when the user does not say.
std::uint64_t default_patches(const Feed& feed, const Settings& settings, bool in_order) {
  // Images have no length, and their fields gain from a stretch at the last floor.
  const std::uint64_t length = feed.length().value_or(patches_per_input * feed.inputs());
  if (is_batch(feed.identity())) return length * iterations_for(settings.objective);
  if (in_order && feed.length()) return length;
  const std::uint64_t whole_windows = (length + settings.window - 1) / settings.window;
  return std::max(patches_to_finish(settings), whole_windows * settings.window);
}

}  // namespace

Options plan_options() {
  return {
      {"patches", "N",
       "stop once N patches are learned, counting those before a --resume; a file repeats as "
       "needed (default: until the floor has fallen and a file has been seen whole; with "
       "--in-order, a file once; a pipe to its end)"},
      {"batch", "",
       "the paper's protocol: RPROP under the penalty, with no floor, on one batch for every "
       "update (40000 patches, a whole file, or --window)"},
      {"iterations", "N",
       "stop once N updates are made (default with --batch: 50; 500 for squares)"},
      {"weights", "FILE", "start from the weights in a model or a .npy file, not from random ones"},
      {"resume", "FILE", "go on exactly where this model stopped"}};
}

Plan read_plan(const Arguments& arguments) {
  if (arguments.inputs().empty()) fail("no input given; see 'qcortex learn --help'");
  if (arguments.has("patches") && arguments.has("iterations")) {
    fail("give --patches or --iterations, not both");
  }
  const std::uint64_t asked =
      arguments.has("patches") ? arguments.integer("patches", 0, most_patches) : 0;
  FeedSettings settings = feed_settings(arguments);
  settings.plain_pca = arguments.has("batch");
  Plan plan = arguments.has("resume") ? resumed(arguments, settings) : fresh(arguments, settings);
  Feed& feed = *plan.feed;
  const Settings& rule = plan.start.design.settings;
  const std::uint64_t learned = plan.start.counters.patches;
  Bookmark& bookmark = plan.start.bookmark;

  const std::uint64_t usual = default_patches(feed, rule, settings.in_order);

  feed.ask_for_distinct(distinct_patches_needed(rule));
  if (feed.is_pipe()) {
    bookmark = {"", learned, Bookmark::endless};
  } else if (bookmark.stream == feed.identity()) {
    feed.skip(learned - bookmark.start);
    if (learned >= bookmark.goal) bookmark.goal = std::max(learned, bookmark.start + usual);
  } else {
    if (learned > 0)
      note("the input or its options differ from the model's last, so it is read from its start");
    bookmark = {feed.identity(), learned, learned + usual};
  }
  bookmark.raw = !settings.whitening.empty();
  bookmark.in_order = settings.in_order;
  if (arguments.has("patches")) bookmark.goal = asked;
  if (arguments.has("iterations")) {
    bookmark.goal = arguments.integer("iterations", 0, most_patches / max_window) * rule.window;
  }
  if (learned > 0 && learned >= bookmark.goal) {
    note(fmt::format("the model has learned {} patches already; give a larger --patches to go on",
                     learned));
  }
  return plan;
}

}  // namespace qcortex::host
