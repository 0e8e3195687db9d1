#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "host_tools/device/board/host_link.hpp"
#include "host_tools/device/export/integer_whitening.hpp"

namespace qcortex::host {

/// Stands in for a sensor whose patches the device must whiten: it turns white rows back into the
/// whole counts that would give them.
class RawSensor {
 public:
  RawSensor(std::shared_ptr<const Whitening> whitening, double counts_per_unit);

  void describe(firmware::Setup& setup) const;
  void send_whitener(HostLink& link) const;
  /// Refuses counts that do not fit in 16 bits.
  void send_patch(std::span<const float> white, HostLink& link) const;

 private:
  std::shared_ptr<const Whitening> whitening_;
  IntegerWhitening integers_;
};

}  // namespace qcortex::host
