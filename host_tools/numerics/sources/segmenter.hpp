#pragma once

#include <algorithm>

#include "host_tools/support/matrix.hpp"

namespace qcortex::host {

/// Cuts a stream of rows into segments of one length, each starting `hop` rows after the last.
class Segmenter {
 public:
  Segmenter(Eigen::Index columns, Eigen::Index length, Eigen::Index hop)
      : buffer_(length, columns), hop_(hop) {}

  /// Calls `use` with each segment that `rows` complete.
  template <class Use>
  void add(RowsView rows, Use use) {
    for (Eigen::Index taken = 0; taken < rows.rows();) {
      const Eigen::Index count = std::min(rows.rows() - taken, buffer_.rows() - filled_);
      buffer_.middleRows(filled_, count) = rows.middleRows(taken, count);
      taken += count;
      filled_ += count;
      if (filled_ < buffer_.rows()) return;
      use(view(buffer_));
      filled_ -= hop_;
      std::copy_n(buffer_.data() + hop_ * buffer_.cols(), filled_ * buffer_.cols(), buffer_.data());
    }
  }

  /// The rows of the unfinished segment.
  RowsView rest() const { return {buffer_.data(), filled_, buffer_.cols()}; }

 private:
  Rows buffer_;
  Eigen::Index hop_;
  Eigen::Index filled_ = 0;
};

}  // namespace qcortex::host
