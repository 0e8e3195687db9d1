#pragma once

#include <memory>
#include <optional>

#include "host_tools/input/signal_source.hpp"
#include "host_tools/whitening/whitener.hpp"

namespace qcortex::host {

/// Reads signals as white rows: through a whitening, or as they are if that is null.
class WhiteReader {
 public:
  WhiteReader(std::unique_ptr<SignalSource> source, const Whitening* whitening, int threads);

  SignalSource& source() const { return *source_; }
  int inputs() const { return inputs_; }

  /// As `SignalSource::next`.
  RowsView next(Eigen::Index most);

 private:
  std::unique_ptr<SignalSource> source_;
  int inputs_;
  std::optional<Whitener> whitener_;
  Rows white_;
};

}  // namespace qcortex::host
