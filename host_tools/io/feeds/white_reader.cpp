#include "host_tools/io/feeds/white_reader.hpp"

#include <algorithm>

namespace qcortex::host {

WhiteReader::WhiteReader(std::unique_ptr<SignalSource> source, const Whitening* whitening,
                         int threads)
    : source_(std::move(source)),
      inputs_(whitening != nullptr ? whitening->kept() : source_->info().columns) {
  if (whitening != nullptr) whitener_.emplace(*whitening, threads);
}

template <class View>
View WhiteReader::watched(const View& raw) {
  for (Eigen::Index row = 0; row < raw.rows() && !varies_; ++row) {
    if (first_.size() == 0) first_ = raw.row(row).template cast<double>();
    varies_ = first_ != raw.row(row).template cast<double>();
  }
  return raw;
}

RowsView WhiteReader::next(Eigen::Index most) {
  if (!whitener_) return watched(source_->next(most));
  white_.resize(most, inputs_);
  const Eigen::Index block =
      (1 << (whitener_->takes_floats() ? 21 : 19)) / source_->info().columns + 1;
  Eigen::Index done = 0;
  const auto add = [&](const auto& raw) {
    whitener_->apply(watched(raw), white_.middleRows(done, raw.rows()));
    done += raw.rows();
    return raw.rows() > 0;
  };
  for (bool more = true; more && done < most;) {
    const Eigen::Index count = std::min(block, most - done);
    more = whitener_->takes_floats() ? add(source_->next(count)) : add(source_->next_exact(count));
  }
  return {white_.data(), done, inputs_};
}

}  // namespace qcortex::host
