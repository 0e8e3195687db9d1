#include "host_tools/model/batch.hpp"

namespace qcortex::host {

Settings full_batch(Settings streaming, std::uint32_t patches) {
  Settings s = streaming;
  s.window = patches;
  s.reversal = Reversal::rest;
  s.growth = ratio(12, 10);
  s.shrink = ratio(1, 2);
  s.first_step = ratio(1, 100);
  s.first_floor = 0;
  s.last_floor = 0;
  s.anneal = 0;
  s.fine = 0;
  s.ceiling = ratio(1, 2);
  s.carry = 0;
  s.adapt_polarity = false;
  s.contrast_limit = unlimited_contrast;
  // With no contrast limit, one strong patch would draw several neurons' fourth powers.
  if (s.objective == Objective::kurtosis) s.lambda *= 6;
  return s;
}

}  // namespace qcortex::host
