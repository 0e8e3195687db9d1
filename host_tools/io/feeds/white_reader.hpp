#pragma once

#include <optional>

#include "host_tools/io/readers/signal_source.hpp"
#include "host_tools/io/whitening/float_whitener.hpp"
#include "host_tools/support/large_buffer.hpp"

namespace qcortex::host {

/// Reads signals as white rows: through a whitening, or as they are if that is null.
class WhiteReader {
 public:
  WhiteReader(const Whitening* whitening, int threads, Accuracy accuracy = Accuracy::of_floats);

  /// As `source.next(most)`.
  RowsView next(SignalSource& source, Eigen::Index most);

 private:
  std::optional<FloatWhitener> whitener_;
  int kept_ = 0;
  LargeBuffer<float> white_;
};

}  // namespace qcortex::host
