#include "host_tools/studies/comparison/formats.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace qcortex::host {
namespace {

int product_fraction(const Formats& f) { return f.input.fraction + f.drive.fraction; }

/// Such traces have no format of their own: they follow the inputs and the drives.
bool has_whole_traces(const Formats& f) { return f.trace.bits == 32 && has_whole_products(f); }

}  // namespace

double unit(Format format) { return std::ldexp(1.0, -format.fraction); }

double reach(Format format) { return largest(format) * unit(format); }

bool has_whole_products(const Formats& f) { return f.trace.fraction == product_fraction(f); }

std::string format_name(Format format) {
  return fmt::format("{}.{}", int{format.bits}, int{format.fraction});
}

std::string format_options(const Formats& formats) {
  std::string options = formats.byte_weights ? "--precision q8" : "--precision q16";
  for (const Quantity& signal : quantities) {
    const Format format = formats.*signal.format;
    options += fmt::format(" --bits {}={}", signal.name, format_name(format));
    if (format.rounding == Rounding::nearest) continue;
    options += fmt::format(" --rounding {}={}", signal.name,
                           rounding_names[static_cast<std::size_t>(format.rounding)]);
  }
  return options;
}

double bytes_per_synapse(const Formats& f) {
  return (f.weight.bits + f.step.bits + f.trace.bits + 2) / 8.0;
}

Formats with_signal(Formats formats, const Quantity& signal, const Formats& donor) {
  const bool whole = has_whole_traces(signal.format == &Formats::trace ? donor : formats);
  formats.*signal.format = donor.*signal.format;
  if (signal.format == &Formats::weight) formats.byte_weights = donor.byte_weights;
  if (whole || formats.trace.fraction > product_fraction(formats)) {
    formats.trace.fraction = static_cast<std::int8_t>(product_fraction(formats));
  }
  return formats;
}

}  // namespace qcortex::host
