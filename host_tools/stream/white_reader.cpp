#include "host_tools/stream/white_reader.hpp"

#include <algorithm>

namespace qcortex::host {

WhiteReader::WhiteReader(std::unique_ptr<SignalSource> source, const Whitening* whitening,
                         int threads)
    : source_(std::move(source)),
      inputs_(whitening != nullptr ? whitening->kept() : source_->info().columns) {
  if (whitening != nullptr) whitener_.emplace(*whitening, threads);
}

RowsView WhiteReader::next(Eigen::Index most) {
  if (!whitener_) return source_->next(most);
  white_.resize(most, inputs_);
  const Eigen::Index block = (1 << 19) / source_->info().columns + 1;
  Eigen::Index done = 0;
  while (done < most) {
    const MatrixView raw = source_->next_exact(std::min(block, most - done));
    if (raw.rows() == 0) break;
    whitener_->apply(raw, white_.middleRows(done, raw.rows()));
    done += raw.rows();
  }
  return {white_.data(), done, inputs_};
}

}  // namespace qcortex::host
