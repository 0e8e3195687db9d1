#pragma once

#include <optional>
#include <string>
#include <vector>

namespace qcortex::host {

enum class Scale { linear, log10, log2 };

struct Axis {
  std::string label{};
  Scale scale = Scale::linear;
  std::optional<double> low{};  ///< an end that is not given is fitted to the data
  std::optional<double> high{};
};

struct Tick {
  double value;
  std::string label;
};

/// An axis fitted to the values that it must show.
class FittedAxis {
 public:
  FittedAxis(const Axis& axis, const std::vector<double>& values);

  /// 0 at the low end and 1 at the high end. Not finite for a value that has no place.
  double share(double value) const;
  /// Round values, few enough to label.
  std::vector<Tick> ticks() const;

 private:
  double position(double value) const;

  Scale scale_;
  double low_;
  double high_;
  bool whole_ = true;  // counts and word lengths get no ticks between them
};

}  // namespace qcortex::host
