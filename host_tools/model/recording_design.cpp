#include "host_tools/model/recording_design.hpp"

#include <algorithm>

#include "host_tools/numerics/pca/whitening.hpp"

namespace qcortex::host {

Design design_for(const RuleChoices& choices, int inputs, std::uint64_t rows,
                  const Whitening* whitening) {
  Design design = make_design(choices, inputs, rows);
  Settings& s = design.settings;
  const bool recording = s.rows != 0 && whitening != nullptr && whitening->side == 0;
  if (!recording || s.decorrelation != Decorrelation::constraint ||
      !definition(s.objective).bounded) {
    return design;
  }
  // Real sources are often faint, and take longer to fall into place.
  if (!choices.anneal) s.anneal = std::max<std::uint32_t>(s.anneal, 600);
  // A recording is white only with its peaks, which a narrow format could not hold anyway.
  const bool holds_peaks = s.formats.input.bits - s.formats.input.fraction >= 8;
  if (holds_peaks && !choices.constants.contains("contrast-limit")) {
    s.contrast_limit = unlimited_contrast;
  }
  return design;
}

}  // namespace qcortex::host
