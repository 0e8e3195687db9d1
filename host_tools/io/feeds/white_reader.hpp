#pragma once

#include <optional>

#include "host_tools/io/readers/signal_source.hpp"
#include "host_tools/io/whitening/float_whitener.hpp"

namespace qcortex::host {

/// Reads signals as white rows: through a whitening, or as they are if that is null.
class WhiteReader {
 public:
  /// `source` must outlive it.
  WhiteReader(SignalSource& source, const Whitening* whitening, int threads);

  int inputs() const { return inputs_; }

  /// As `SignalSource::next`.
  RowsView next(Eigen::Index most);

 private:
  SignalSource& source_;
  int inputs_;
  std::optional<FloatWhitener> whitener_;
  Rows white_;
};

}  // namespace qcortex::host
