#include "host_tools/model/presenter.hpp"

#include <algorithm>

namespace qcortex::host {

std::uint64_t Presenter::present(std::uint64_t patches) {
  std::uint64_t done = 0;
  for (std::uint64_t more = 1; more > 0 && done < patches; done += more) {
    more = present_some(patches - done);
  }
  return done;
}

std::uint64_t Presenter::present_some(std::uint64_t most) {
  if (waiting_.empty()) {
    reading_ = true;
    const Pass pass = feed_.next();
    reading_ = false;
    if (pass.order.empty()) return 0;
    if (pass.fresh) trainer_.load(pass.rows);
    rows_ = pass.rows.data();
    waiting_ = pass.order;
  }
  const auto part = waiting_.first(std::min<std::uint64_t>(most, waiting_.size()));
  waiting_ = waiting_.subspan(part.size());
  constexpr std::size_t spacing = 61;  // a prime, so that it beats against no rhythm
  for (; next_sample_ < part.size(); next_sample_ += spacing) {
    std::copy_n(rows_ + part[next_sample_] * sample_.cols(), sample_.cols(),
                sample_.row(sampled_++ % sample_.rows()).data());
  }
  next_sample_ -= part.size();
  trainer_.present(part);
  return part.size();
}

}  // namespace qcortex::host
