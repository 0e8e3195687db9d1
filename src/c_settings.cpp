#include "c_settings.hpp"

#include <algorithm>
#include <type_traits>

namespace qcortex {
namespace {

static_assert(QCORTEX_SQUARES + 1 == objective_count);

template <class To, class From>
void copy(To& to, const From& from) {
  if constexpr (std::is_class_v<To>) {
    to = {from.bits, from.fraction, static_cast<decltype(to.rounding)>(from.rounding)};
  } else {
    to = static_cast<To>(from);
  }
}

/// The structs of C and C++ name their fields alike, so one list serves both directions.
void copy_fields(auto& to, auto& to_formats, const auto& from, const auto& from_formats) {
  copy(to.inputs, from.inputs);
  copy(to.neurons, from.neurons);
  copy(to.seed, from.seed);
  copy(to.objective, from.objective);
  copy(to.decorrelation, from.decorrelation);
  copy(to.reversal, from.reversal);
  copy(to.adapt_polarity, from.adapt_polarity);
  copy(to.window, from.window);
  copy(to.anneal, from.anneal);
  copy(to.fine, from.fine);
  copy(to.rows, from.rows);
  copy(to.growth, from.growth);
  copy(to.shrink, from.shrink);
  copy(to.first_step, from.first_step);
  copy(to.first_floor, from.first_floor);
  copy(to.last_floor, from.last_floor);
  copy(to.ceiling, from.ceiling);
  copy(to.carry, from.carry);
  copy(to.contrast_limit, from.contrast_limit);
  copy(to.lambda, from.lambda);
  copy(to_formats.input, from_formats.input);
  copy(to_formats.response, from_formats.response);
  copy(to_formats.drive, from_formats.drive);
  copy(to_formats.trace, from_formats.trace);
  copy(to_formats.weight, from_formats.weight);
  copy(to_formats.step, from_formats.step);
  copy(to_formats.byte_weights, from_formats.byte_weights);
}

/// A cast to 16 bits could bring a size that is out of range back into it.
int held(std::int32_t size, std::int32_t most) {
  return std::clamp<std::int32_t>(size, 0, most + 1);
}

}  // namespace

Settings defaults_for_c(int inputs, int neurons, Precision precision, Objective objective,
                        Decorrelation decorrelation) {
  return default_settings(held(inputs, max_inputs), held(neurons, max_neurons), precision,
                          objective, decorrelation);
}

Settings from_c(const qcortex_settings& given) {
  Settings settings{};
  copy_fields(settings, settings.formats, given, given);
  settings.inputs = held(given.inputs, max_inputs);
  settings.neurons = held(given.neurons, max_neurons);
  return settings;
}

qcortex_settings to_c(const Settings& given) {
  qcortex_settings settings{};
  copy_fields(settings, settings, given, given.formats);
  return settings;
}

}  // namespace qcortex

qcortex_settings qcortex_default_settings(int inputs, int neurons, int precision, int objective,
                                          int decorrelation) {
  using namespace qcortex;
  const bool known = precision >= 0 && precision <= QCORTEX_Q8 && objective >= 0 &&
                     objective < objective_count && decorrelation >= 0 &&
                     decorrelation <= QCORTEX_PENALTY;
  qcortex_settings settings =
      to_c(known ? defaults_for_c(inputs, neurons, static_cast<Precision>(precision),
                                  static_cast<Objective>(objective),
                                  static_cast<Decorrelation>(decorrelation))
                 : defaults_for_c(inputs, neurons, Precision::q16));
  if (!known) settings.objective = objective_count;  // which is refused as an unknown rule
  return settings;
}

const char* qcortex_settings_fault(const qcortex_settings* settings) {
  return qcortex::find_fault(qcortex::from_c(*settings));
}
