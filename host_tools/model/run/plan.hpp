#pragma once

#include <memory>
#include <optional>
#include <string>
#include "host_tools/io/feeds/open_feed.hpp"
#include "host_tools/model/model.hpp"
#include "host_tools/model/rule_choices.hpp"
#include "host_tools/model/trainer.hpp"

namespace qcortex::host {

/// What to learn from, by which rule, and for how long.
struct LearnSettings {
  FeedSettings feed = {};  ///< its seed is the rule's
  RuleChoices rule = {};
  /// Where to stop, counting what a resumed model has learned. At most one may be given.
  std::optional<std::uint64_t> patches = {};
  std::optional<std::uint64_t> iterations = {};
  std::optional<std::uint64_t> most_patches = {};  ///< ends a run that has not ended by then
  std::optional<Matrix> weights = {};              ///< to start from, in place of random ones
};

/// What one run starts from. The model's bookmark says how far it goes.
struct Plan {
  std::unique_ptr<Feed> feed;  ///< at the next patch to learn
  Model start;
  bool numbered = false;  ///< whether the sources get the order of `number_sources`
  std::uint64_t limit = Bookmark::endless;  ///< of patches, whatever the bookmark says
  std::optional<Model> rehearsed = {};      ///< what `start` has already been seen to become

  /// Starts from there, which changes no bit. A board or a record must go the whole way.
  void skip_rehearsed();
};

/// The fewest patches that a model at its bookmark's goal still needs. The data decide how long
/// the rule takes, so ask again after those.
std::uint64_t patches_past_goal(const Model& model);

/// `machine` serves the rehearsal that decides how long a recording is annealed.
Plan fresh_plan(const LearnSettings& settings, const Machine& machine = {});

/// Goes on exactly where `saved` stopped. Messages call it `name`.
Plan resumed_plan(const LearnSettings& settings, Model saved, const std::string& name);

}  // namespace qcortex::host
