#include "host_tools/model/rule_choices.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>

#include "host_tools/model/batch.hpp"
#include "host_tools/model/word_length.hpp"
#include "host_tools/numerics/pca/whitening.hpp"
#include "host_tools/support/error.hpp"
#include "qcortex/engine.hpp"

namespace qcortex::host {
namespace {

template <class Names>
int index_of(const Names& names, std::string_view name, std::string_view option) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end())
    fail("`{}`: '{}' is not one of {}", option, name, fmt::join(names, ", "));
  return static_cast<int>(found - names.begin());
}

template <class Choice, class Names>
Choice chosen(const std::optional<std::string>& name, std::string_view setting, const Names& names,
              Choice usual) {
  return name ? static_cast<Choice>(index_of(names, *name, setting)) : usual;
}

template <class Name>
std::vector<std::string_view> names_of(std::size_t count, Name name) {
  std::vector<std::string_view> names(count);
  for (int i = 0; i < static_cast<int>(count); ++i) names[i] = name(i);
  return names;
}

/// "12" or "12.10".
void read_bits(std::string_view text, WordLength& length) {
  const char* end = text.data() + text.size();
  std::int8_t bits = 0;
  auto read = std::from_chars(text.data(), end, bits);
  if (read.ec == std::errc{} && read.ptr != end && *read.ptr == '.') {
    std::int8_t fraction = 0;
    read = std::from_chars(read.ptr + 1, end, fraction);
    length.fraction = fraction;
  }
  if (read.ec != std::errc{} || read.ptr != end || bits < 2 || bits > 32) {
    fail("`bits` takes SIGNAL=N or SIGNAL=N.F, for 2 to 32 bits of which F are fraction, not '{}'",
         text);
  }
  length.bits = bits;
}

/// Calls `read(text, length)` for each SIGNAL=TEXT of `option`. A bare TEXT goes to every quantity.
template <class Read>
void read_assignments(const std::vector<std::string>& lists, const std::string& option,
                      WordLengths& lengths, Read read) {
  for (const std::string& list : lists) {
    for (std::size_t start = 0, end = 0; end != std::string::npos; start = end + 1) {
      end = list.find(',', start);
      const std::string item = list.substr(start, end - start);
      const std::size_t equals = item.find('=');
      if (equals != std::string::npos) {
        read(item.substr(equals + 1),
             lengths[index_of(quantity_names(), item.substr(0, equals), option)]);
      } else if (option == "rounding") {
        for (WordLength& length : lengths) read(item, length);
      } else {
        fail("`{}` takes SIGNAL=N, such as weights=12, not '{}'", option, item);
      }
    }
  }
}

WordLengths read_word_lengths(const RuleChoices& choices) {
  WordLengths lengths;
  read_assignments(choices.bits, "bits", lengths, read_bits);
  read_assignments(
      choices.rounding, "rounding", lengths, [](std::string_view text, WordLength& length) {
        length.rounding = static_cast<Rounding>(index_of(rounding_names, text, "rounding"));
      });
  return lengths;
}

/// A default gives way to a constant that the user chose, so that the steps' limits stay in order.
void make_room(const RuleChoices& choices, Settings& s) {
  if (!choices.constants.contains("ceiling")) {
    s.ceiling = std::max({s.ceiling, s.first_step, s.first_floor, s.last_floor});
  }
  if (!choices.constants.contains("first-step")) s.first_step = std::min(s.first_step, s.ceiling);
  if (!choices.constants.contains("first-floor")) {
    s.first_floor = std::max(std::min(s.first_floor, s.first_step), s.last_floor);
    s.first_floor = std::min(s.first_floor, s.ceiling);
  }
  if (!choices.constants.contains("last-floor"))
    s.last_floor = std::min(s.last_floor, s.first_floor);
}

void read_constants(const RuleChoices& choices, Settings& s) {
  constexpr std::array<std::string_view, 2> polarities{"sparse", "adapt"};
  s.window = choices.window.value_or(s.window);
  s.anneal = choices.anneal.value_or(s.anneal);
  s.fine = choices.fine.value_or(s.fine);
  s.adapt_polarity = chosen(choices.polarity, "polarity", polarities, s.adapt_polarity);
  s.reversal = chosen(choices.reversal, "reversal", reversal_names, s.reversal);
  const auto names = names_of(rule_constants.size(), [](int i) { return rule_constants[i].name; });
  for (const auto& [name, value] : choices.constants) {
    if (!(value >= 0 && value <= 255)) fail("`{}` must be from 0 to 255, not {}", name, value);
    s.*rule_constants[index_of(names, name, "constants")].value = constant(value);
  }
  make_room(choices, s);
}

void suit_recording(Settings& s, Content content) {
  if (content == Content::recording) {
    s.anneal = std::max<std::uint32_t>(s.anneal, 600);
  } else {
    s.anneal = std::min(32 + 4 * s.inputs, 88 + s.inputs / 4);
    // The floor halves with every half pass, or more slowly where that is only a few updates or
    // many neurons have to settle.
    s.fine = std::min(s.fine, std::clamp<std::uint32_t>(s.rows / 4096, 3, 6) + s.inputs / 20);
  }
}

/// Whether `choices` name the setting that `describe` calls `key`.
bool is_given(const RuleChoices& c, const std::string& key) {
  const std::map<std::string, bool> given{{"precision", !!c.precision},
                                          {"formats", !c.bits.empty() || !c.rounding.empty()},
                                          {"objective", !!c.objective},
                                          {"decorrelation", !!c.decorrelation},
                                          {"reversal", !!c.reversal},
                                          {"polarity", !!c.polarity},
                                          {"seed", !!c.seed},
                                          {"neurons", !!c.neurons},
                                          {"window", !!c.window},
                                          {"anneal", !!c.anneal},
                                          {"fine", !!c.fine}};
  return given.contains(key) ? given.at(key) : c.constants.contains(key);
}

}  // namespace

std::vector<std::string_view> objective_names() {
  return names_of(objective_count,
                  [](int i) { return definition(static_cast<Objective>(i)).name; });
}

std::vector<std::string_view> quantity_names() {
  return names_of(quantities.size(), [](int i) { return quantities[i].name; });
}

int kernel_named(std::string_view name) {
  return index_of(names_of(kernel_count(), kernel_name), name, "kernel");
}

Content content_under(const Whitening* whitening) {
  return whitening != nullptr && whitening->side == 0 ? Content::recording : Content::unknown;
}

Design make_design(const RuleChoices& choices, int inputs, std::uint64_t rows, Content content) {
  if (inputs > max_inputs) fail("{} inputs are too many: the limit is {}", inputs, max_inputs);
  const std::string precision = choices.precision.value_or("q16");
  index_of(std::array<std::string_view, 3>{"q16", "q8", "float"}, precision, "precision");
  const int neurons = choices.neurons.value_or(inputs);
  if (neurons < 1 || neurons > max_neurons) fail("`neurons` must be from 1 to {}", max_neurons);
  const auto decorrelation = chosen(
      choices.decorrelation, "decorrelation", decorrelation_names,
      choices.batch || neurons > inputs ? Decorrelation::penalty : Decorrelation::constraint);
  Settings settings = default_settings(
      inputs, neurons, precision == "q8" ? Precision::q8 : Precision::q16,
      chosen(choices.objective, "objective", objective_names(), Objective::cauchy), decorrelation,
      choices.batch ? 0 : std::min<std::uint64_t>(rows, UINT32_MAX));
  if (choices.batch) settings = full_batch(settings);
  if (content != Content::unknown) {
    settings.formats = with_fine_drives(settings.formats, settings.objective);
  }
  const bool recording = content != Content::unknown && settings.rows != 0 &&
                         decorrelation == Decorrelation::constraint &&
                         definition(settings.objective).bounded;
  if (recording) suit_recording(settings, content);
  settings.seed = choices.seed.value_or(1);
  read_constants(choices, settings);
  if (is_given(choices, "lambda") && decorrelation != Decorrelation::penalty) {
    fail("`lambda` needs `decorrelation` penalty");
  }
  if (is_given(choices, "formats")) {
    if (precision == "float") fail("`bits` and `rounding` need `precision` q16 or q8");
    settings.formats = with_word_lengths(settings, read_word_lengths(choices));
  }
  // A recording is white only with its peaks, which a narrow format could not hold anyway.
  const bool holds_peaks = settings.formats.input.bits - settings.formats.input.fraction >= 8;
  if (recording && holds_peaks && !is_given(choices, "contrast-limit")) {
    settings.contrast_limit = unlimited_contrast;
  }
  require_sound(settings);
  return {settings, precision == "float"};
}

void require_same_design(const RuleChoices& choices, const Design& saved) {
  const auto old = describe(saved);
  const Settings& s = saved.settings;
  const bool fine_drives = s.formats.drive == definition(s.objective).drive_q16;
  const auto asked = describe(
      make_design(choices, s.inputs, s.rows, fine_drives ? Content::recording : Content::unknown));
  for (const auto& [key, value] : asked.items()) {
    if (is_given(choices, key) && old.value(key, nlohmann::ordered_json()) != value) {
      fail(
          "`resume` keeps the saved settings, and '{}' differs from them; to start afresh from the "
          "saved weights, use `weights`",
          key);
    }
  }
}

}  // namespace qcortex::host
