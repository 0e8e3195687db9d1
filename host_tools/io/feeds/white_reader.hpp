#pragma once

#include <memory>
#include <optional>

#include "host_tools/io/readers/signal_source.hpp"
#include "host_tools/io/whitening/float_whitener.hpp"

namespace qcortex::host {

/// Reads signals as white rows: through a whitening, or as they are if that is null.
class WhiteReader {
 public:
  WhiteReader(std::unique_ptr<SignalSource> source, const Whitening* whitening, int threads);

  SignalSource& source() const { return *source_; }
  int inputs() const { return inputs_; }
  /// Whether the rows read so far differ, which whitening can hide if they are faint.
  bool varies() const { return varies_; }

  /// As `SignalSource::next`.
  RowsView next(Eigen::Index most);

 private:
  template <class View>
  View watched(const View& raw);

  std::unique_ptr<SignalSource> source_;
  int inputs_;
  std::optional<FloatWhitener> whitener_;
  Rows white_;
  Eigen::RowVectorXd first_;
  bool varies_ = false;
};

}  // namespace qcortex::host
