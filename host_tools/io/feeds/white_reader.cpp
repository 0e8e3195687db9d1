#include "host_tools/io/feeds/white_reader.hpp"

#include <algorithm>

namespace qcortex::host {

WhiteReader::WhiteReader(SignalSource& source, const Whitening* whitening, int threads)
    : source_(source), inputs_(whitening != nullptr ? whitening->kept() : source.info().columns) {
  if (whitening != nullptr) whitener_.emplace(*whitening, threads);
}

RowsView WhiteReader::next(Eigen::Index most) {
  if (!whitener_) return source_.next(most);
  white_.resize(most, inputs_);
  const Eigen::Index block = std::clamp((1 << 19) / source_.info().columns, 512, 4096);
  Eigen::Index done = 0;
  const auto add = [&](const auto& raw) {
    whitener_->apply(raw, white_.middleRows(done, raw.rows()));
    done += raw.rows();
    return raw.rows() > 0;
  };
  for (bool more = true; more && done < most;) {
    const Eigen::Index count = std::min(block, most - done);
    more = whitener_->takes_floats() ? add(source_.next(count)) : add(source_.next_exact(count));
  }
  return {white_.data(), done, inputs_};
}

}  // namespace qcortex::host
