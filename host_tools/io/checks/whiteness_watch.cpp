#include "host_tools/io/checks/whiteness_watch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "host_tools/io/checks/whiteness.hpp"
#include "host_tools/support/feedback.hpp"
#include "qcortex/random.hpp"

namespace qcortex::host {
namespace {

using Eigen::Index;

constexpr std::uint32_t one_in = 16;
constexpr Index stretch_rows = 2048;

}  // namespace

WhitenessWatch::WhitenessWatch(std::string name, int inputs)
    : name_(std::move(name)),
      recent_(stretch_rows, inputs),
      overall_(std::max<Index>(stretch_rows, 262'144 / inputs), inputs) {}

void WhitenessWatch::add(RowsView rows) {
  const std::uint64_t first = std::exchange(seen_, seen_ + rows.rows());
  while (next_ < seen_) {
    take(rows.row(static_cast<Index>(next_ - first)));
    ++taken_;
    next_ = taken_ * one_in + Random(0).below(one_in, taken_);
  }
}

void WhitenessWatch::take(const Eigen::Ref<const Eigen::RowVectorXf>& row) {
  if (!was_white_) {
    const bool has_room = std::cmp_less(taken_, overall_.rows());
    const Index place = has_room ? taken_ : Random(1).at(taken_) % (taken_ + 1);
    if (place < overall_.rows()) overall_.row(place) = row;
  }
  recent_.row(recent_count_++) = row;
  if (recent_count_ == stretch_rows) judge_recent();
}

void WhitenessWatch::judge_recent() {
  const auto fault =
      why_not_white({recent_.data(), std::exchange(recent_count_, 0), recent_.cols()});
  if (fault && is_white_ && next_ >= quiet_until_) {
    note(fmt::format("{} is {} white, near patch {}: {}. If that lasts, it needs a new whitening",
                     name_, was_white_ ? "no longer" : "not", next_, *fault));
    quiet_until_ =
        next_ + std::min<std::uint64_t>(4 * next_, 100'000'000);  // speech comes and goes
    is_white_ = false;
  }
  if (!fault) is_white_ = was_white_ = true;
}

std::optional<std::string> WhitenessWatch::finish() {
  if (was_white_) {
    judge_recent();
    return {};
  }
  return why_not_white(
      {overall_.data(), std::min<Index>(taken_, overall_.rows()), overall_.cols()});
}

}  // namespace qcortex::host
