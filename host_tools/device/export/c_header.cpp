#include "host_tools/device/export/c_header.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>

#include "host_tools/model/live/trackers.hpp"
#include "host_tools/support/error.hpp"
#include "qcortex/engine.hpp"

namespace qcortex::host {
namespace {

class Header {
 public:
  /// A project that has the core as a flat folder includes its header first, by another path.
  Header(const std::string& name, const Model& model, std::string_view kind)
      : name_(name), capitals_(boost::to_upper_copy(name)) {
    line("/* Written by `qcortex export`: {2} neurons after {3} patches. */",
         model.design.settings.neurons, model.counters.patches);
    line("#ifndef {1}_{2}_H\n#define {1}_{2}_H\n", kind);
    line("#ifndef QCORTEX_QCORTEX_H\n#include <qcortex/qcortex.h>\n#endif\n");
  }

  /// In `pattern`, {0} is the name, {1} the name in capitals, and `values` follow.
  template <class... Values>
  void line(std::string_view pattern, const Values&... values) {
    fmt::format_to(std::back_inserter(text_), fmt::runtime(pattern), name_, capitals_, values...);
    text_ += '\n';
  }

  /// `type` is that of the values in C; a string's are unsigned.
  template <class Values>
  void array(std::string_view type, std::string_view part, const Values& values) {
    line("\nstatic const {2} {0}_{3}[{4}] = {{", type, part, values.size());
    constexpr std::size_t per_line = 24 / sizeof values[0];
    for (std::size_t i = 0; i < values.size(); ++i) {
      const fmt::format_int digits(sizeof values[i] == 1 ? values[i] & 0xFF : values[i]);
      if (i % per_line == 0) text_ += "  ";
      text_.append(digits.data(), digits.size()) += ',';
      if ((i + 1) % per_line == 0 || i + 1 == values.size()) text_ += '\n';
    }
    line("}};");
  }

  std::string finish() { return std::move(text_) + "\n#endif\n"; }

 private:
  std::string name_;
  std::string capitals_;
  std::string text_;
};

std::string_view engine_name(const Settings& settings) {
  if (q16_engine().suits(settings)) return "q16";
  return q8_engine().suits(settings) ? "q8" : "general";
}

/// An expression for enough memory on any target.
std::string memory_bound(const Settings& settings) {
  std::string bound = fmt::format("QCORTEX_MEMORY({}, {})", settings.inputs, settings.neurons);
  if (engine_name(settings) != "general") return bound;
  bound +=
      fmt::format(" + {}", sizeof(std::int16_t) << settings.formats.response.bits);  // its table
  if (settings.objective == Objective::squares) {
    bound += fmt::format(" + 3 * QCORTEX_MEMORY({0}, {0})", settings.neurons);  // lateral synapses
  }
  return bound;
}

void add_learner(Header& header, const Model& model) {
  const Settings& settings = model.design.settings;
  header.line("#define {1}_INPUTS {2}", settings.inputs);
  header.line("#define {1}_NEURONS {2}", settings.neurons);
  header.line("#define {1}_ENGINE (&qcortex_{2})", engine_name(settings));
  header.line("#define {1}_MEMORY ({2})", memory_bound(settings));
  header.array("uint8_t", "state", model.state);
  const Matrix raw = model.weights * (1 << WeightFormat::fraction);
  const std::vector<std::int16_t> weights(raw.data(), raw.data() + raw.size());
  header.array("int16_t", "weights", weights);
}

void add_raw_inputs(Header& header, const Model& model, double scale, std::size_t count) {
  const bool log = model.whitening && model.whitening->log;
  header.line("\n/* A raw value is {2:g} times {3}. */", scale,
              log ? "the natural logarithm of the intensity" : "a value of the data on the host");
  header.line("#define {1}_RAW_INPUTS {2}", count);
}

void add_matrix(Header& header, const std::string& part, const IntegerMatrix& matrix) {
  header.array("int32_t", part + "_entries", matrix.entries);
  header.array("int64_t", part + "_offsets", matrix.offsets);
  header.array("uint8_t", part + "_shifts", matrix.shifts);
  header.line("\nstatic const qcortex_matrix {0}_{2} = {{", part);
  header.line("  {3}, {4}, {0}_{2}_entries, {0}_{2}_offsets, {0}_{2}_shifts,\n}};", part,
              matrix.shifts.size(), matrix.entries.size() / matrix.shifts.size());
}

void add_whitening(Header& header, const Model& model, const IntegerWhitening& whitening) {
  add_raw_inputs(header, model, whitening.scale, model.whitening->raw());
  header.array("int16_t", "matrix", whitening.matrix);
  if (!whitening.fine.empty()) header.array("int16_t", "fine", whitening.fine);
  header.array("int64_t", "offsets", whitening.offsets);
  header.array("uint8_t", "shifts", whitening.shifts);
  header.line("\nstatic const qcortex_whitener {0}_whitener = {{");
  header.line("  {1}_RAW_INPUTS, {1}_INPUTS, {0}_matrix,");
  header.line(whitening.fine.empty() ? "  NULL," : "  {0}_fine,");
  header.line("  {0}_offsets, {0}_shifts,\n}};");
}

}  // namespace

void check_header_name(const std::string& name) {
  const std::string lower = boost::to_lower_copy(name, std::locale::classic());
  const bool word = lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == lower.npos;
  if (!word || lower.empty() || lower[0] < 'a') {
    fail("`name` must be a letter followed by letters, digits or underscores, not '{}'", name);
  }
  if (lower == "qcortex" || lower.starts_with("qcortex_")) {
    fail("`name` {} would clash with the library's own names", name);
  }
}

std::string c_header(const Model& model, const std::optional<IntegerWhitening>& whitening,
                     const std::string& name) {
  Header header(name, model, "QCORTEX");
  add_learner(header, model);
  if (whitening) add_whitening(header, model, *whitening);
  return header.finish();
}

std::string live_header(const Model& model, Tracker& tracker, double scale,
                        const std::string& name) {
  Header header(name, model, "QCORTEX_LIVE");
  header.line("#ifndef QCORTEX_LIVE_H\n#include <qcortex/live.h>\n#endif\n");
  header.line("#define {1}_NEURONS {2}", tracker.settings().neurons);
  header.line("#define {1}_LIVE_MEMORY QCORTEX_LIVE_MEMORY({2})", tracker.settings().channels);
  add_raw_inputs(header, model, scale, tracker.settings().channels);
  header.array("uint8_t", "live_state", checkpoint_of(tracker));
  return header.finish();
}

std::string frozen_header(const Model& model, const FrozenModel& frozen, const std::string& name) {
  Header header(name, model, "QCORTEX_FROZEN");
  header.line("#define {1}_NEURONS {2}", frozen.filters.shifts.size());
  header.line("#define {1}_CODE_FRACTION {2}", FrozenModel::code_fraction);
  add_raw_inputs(header, model, frozen.scale, frozen.patterns.shifts.size());
  add_matrix(header, "filters", frozen.filters);
  add_matrix(header, "patterns", frozen.patterns);
  return header.finish();
}

}  // namespace qcortex::host
