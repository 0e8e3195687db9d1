#pragma once

#include <string>

#include "host_tools/model/design.hpp"

namespace qcortex::host {

/// The smallest and the largest magnitude that `format` holds.
double unit(Format format);
double reach(Format format);

/// Whether each product of a drive and an input enters the trace unrounded.
bool has_whole_products(const Formats& formats);

/// Bits and fraction bits, as --bits takes them.
std::string format_name(Format format);

/// The options of `learn` that give `formats`.
std::string format_options(const Formats& formats);

/// The weight, the step, the trace and two bits for the last sign, packed.
double bytes_per_synapse(const Formats& formats);

/// `formats` with one signal as it is in `donor`.
Formats with_signal(Formats formats, const Quantity& signal, const Formats& donor);

}  // namespace qcortex::host
