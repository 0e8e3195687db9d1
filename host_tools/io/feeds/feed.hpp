#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "host_tools/support/matrix.hpp"

namespace qcortex::host {

struct Whitening;

/// A stretch of the stream: the rows `order[0]`, `order[1]`, ... of `rows`.
struct Pass {
  RowsView rows;
  std::span<const std::uint32_t> order;  ///< empty at the end of the stream, or when interrupted
  bool fresh;  ///< false if `rows` are those of the pass before, so that work on them can be kept
};

/// What a feed knows before its first pass.
struct FeedFacts {
  int inputs = 0;
  std::shared_ptr<const Whitening> whitening = {};
  std::vector<std::string> files = {};
  std::string identity = {};
  std::optional<std::uint64_t> length = {};
  bool is_pipe = false;
  bool is_raw = false;
};

/// White, finite patches in the order of presentation. A file repeats without end; a pipe ends.
/// The sequence depends on the inputs, options and seed alone, and memory does not grow with it.
class Feed {
 public:
  explicit Feed(FeedFacts facts) : facts_(std::move(facts)) {}
  virtual ~Feed() = default;

  int inputs() const { return facts_.inputs; }
  /// Null if the whitening is unknown.
  const std::shared_ptr<const Whitening>& whitening() const { return facts_.whitening; }
  /// Every file that is read, for `check_output`.
  const std::vector<std::string>& files() const { return facts_.files; }
  /// A fingerprint of the data and options, which tells one sequence from another. Empty for pipes
  /// and for `feed_from_rows`.
  const std::string& identity() const { return facts_.identity; }
  /// How many rows the input holds; nothing for pipes and images.
  std::optional<std::uint64_t> length() const { return facts_.length; }
  bool is_pipe() const { return facts_.is_pipe; }
  /// Whether `whitening` is one that was given, or found for signals, and is applied to the input.
  bool is_raw() const { return facts_.is_raw; }

  /// Whether a pipe has ended before the rows that it promised, or inside one.
  virtual bool broke_off() const { return false; }

  /// Asks images for about this many different patches in each million, in place of 40,000.
  /// Call it before `skip` and `next`.
  virtual void ask_for_distinct(std::uint32_t /*patches*/) {}
  /// Goes to the place after the first `patches` of the sequence. A pipe can do so only at first.
  virtual void skip(std::uint64_t patches) = 0;
  /// The pass stays valid until the next call. A pipe throws at bad input, once it has delivered
  /// the whole patches before it.
  virtual Pass next() = 0;

 private:
  FeedFacts facts_;
};

/// Repeats `rows`, which must outlive the feed, in a new order each pass unless `in_order`.
std::unique_ptr<Feed> feed_from_rows(RowsView rows, std::uint32_t seed, bool in_order);

}  // namespace qcortex::host
