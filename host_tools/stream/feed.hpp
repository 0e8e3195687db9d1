#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "host_tools/support/matrix.hpp"

namespace qcortex::host {

struct Whitening;

/// A stretch of the stream: the rows `order[0]`, `order[1]`, ... of `rows`.
struct Lap {
  RowsView rows;
  std::span<const std::uint32_t> order;  ///< empty at the end of the stream
  bool fresh;  ///< false if `rows` are those of the lap before, so that work on them can be kept
};

/// White, finite patches in the order of presentation. A file repeats without end; a pipe ends.
/// The sequence depends on the inputs, options and seed alone, and memory does not grow with it.
class Feed {
 public:
  virtual ~Feed() = default;

  virtual int inputs() const = 0;
  /// Null if the whitening is unknown.
  virtual const Whitening* whitening() const = 0;
  virtual bool is_pipe() const = 0;
  /// How many rows the input holds; nothing for pipes and images.
  virtual std::optional<std::uint64_t> length() const = 0;

  /// The lap stays valid until the next call.
  virtual Lap next() = 0;
  /// Passes over the first `patches` of the sequence. Call it before `next`.
  virtual void skip(std::uint64_t patches) = 0;
};

/// Repeats `rows`, which must outlive the feed, in a new order each lap unless `in_order`.
std::unique_ptr<Feed> feed_from_rows(RowsView rows, std::uint32_t seed, bool in_order);

}  // namespace qcortex::host
