#include "host_tools/io/feeds/white_reader.hpp"

#include <algorithm>

#include "host_tools/io/checks/excerpt.hpp"

namespace qcortex::host {

WhiteReader::WhiteReader(const Whitening* whitening, int threads, Accuracy accuracy) {
  if (whitening == nullptr) return;
  whitener_.emplace(*whitening, threads, accuracy);
  kept_ = whitening->kept();
}

RowsView WhiteReader::next(SignalSource& source, Eigen::Index most) {
  if (!whitener_) return source.next(most);
  Eigen::Map<Rows> white(white_.reserve(most * kept_), most, kept_);
  Eigen::Index done = 0;
  while (done < most) {
    const AnyRows raw =
        source.next_stored(std::min(block_rows(source, Reach::threads), most - done));
    if (raw.rows() == 0) break;
    whitener_->apply(raw, white.middleRows(done, raw.rows()));
    done += raw.rows();
  }
  return {white.data(), done, kept_};
}

}  // namespace qcortex::host
