#include "host_tools/job/plan.hpp"

#include <algorithm>
#include <optional>

#include "host_tools/learning/options.hpp"
#include "host_tools/stream/open_feed.hpp"
#include "host_tools/support/console.hpp"
#include "host_tools/support/error.hpp"
#include "host_tools/whitening/whitening.hpp"

namespace qcortex::host {
namespace {

constexpr std::int64_t most_patches = std::int64_t{1} << 53;

/// Weights mean nothing under another whitening.
bool whitenings_clash(const Feed& feed, const Model& saved) {
  if (!feed.whitening() || !saved.whitening) return false;
  const Matrix& now = feed.whitening()->whitening;
  const Matrix& then = saved.whitening->whitening;
  return now.rows() != then.rows() || now.cols() != then.cols() || !now.isApprox(then, 1e-4);
}

Plan resumed(const Arguments& arguments, FeedSettings settings) {
  if (arguments.has("weights")) fail("give --resume or --weights, not both");
  const std::string path = arguments.text("resume");
  Model saved = load_model(path);
  require_same_design(arguments, saved.design);
  settings.seed = saved.design.settings.seed;
  auto feed = open_feed(settings);
  const bool whitened_here =
      !feed->is_pipe() && settings.whitening.empty() && settings.whitened_by.empty();
  if (whitened_here && whitenings_clash(*feed, saved)) {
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
  if (!saved.whitening) saved.whitening = feed->whitening();
  return {std::move(feed), std::move(saved)};
}

Plan fresh(const Arguments& arguments, const FeedSettings& settings) {
  std::optional<Matrix> weights;
  if (arguments.has("weights")) weights = load_weights(arguments.text("weights"));
  auto feed = open_feed(settings);
  Model start =
      starting_model(read_design(arguments, feed->inputs()), weights ? &*weights : nullptr);
  start.whitening = feed->whitening();
  return {std::move(feed), std::move(start)};
}

/// How many patches a stream gives when the user does not say.
std::uint64_t default_patches(const Feed& feed, const Settings& settings, bool in_order) {
  const std::uint64_t length = feed.length().value_or(0);
  if (in_order && length > 0) return length;
  const std::uint64_t whole_windows = (length + settings.window - 1) / settings.window;
  return std::max(patches_to_finish(settings), whole_windows * settings.window);
}

}  // namespace

Options plan_options() {
  return {
      {"patches", "N",
       "stop once N patches are learned, counting those before a --resume; a file repeats as "
       "needed "
       "(default: until the floor has fallen and a file has been seen whole; with --in-order, a "
       "file once; a pipe to its end)"},
      {"weights", "FILE", "start from the weights in a model or a .npy file, not from random ones"},
      {"resume", "FILE", "go on exactly where this model stopped"}};
}

Plan read_plan(const Arguments& arguments) {
  if (arguments.inputs().empty()) fail("no input given; see 'qcortex learn --help'");
  const std::uint64_t asked =
      arguments.has("patches") ? arguments.integer("patches", 0, most_patches) : 0;
  const FeedSettings settings = feed_settings(arguments);
  Plan plan = arguments.has("resume") ? resumed(arguments, settings) : fresh(arguments, settings);
  Feed& feed = *plan.feed;
  const Settings& rule = plan.start.design.settings;
  const std::uint64_t learned = plan.start.counters.patches;
  Bookmark& bookmark = plan.start.bookmark;

  feed.ask_for_distinct(distinct_patches_needed(rule));
  if (feed.is_pipe()) {
    bookmark = {"", learned, Bookmark::endless};
  } else if (bookmark.stream == feed.identity()) {
    feed.skip(learned - bookmark.start);
  } else {
    if (learned > 0) note("this is not the model's last input, so it is read from its start");
    bookmark = {feed.identity(), learned, learned + default_patches(feed, rule, settings.in_order)};
  }
  if (arguments.has("patches")) bookmark.goal = asked;
  if (learned > 0 && learned >= bookmark.goal) {
    note(fmt::format("the model has learned {} patches already; give a larger --patches to go on",
                     learned));
  }
  return plan;
}

}  // namespace qcortex::host
