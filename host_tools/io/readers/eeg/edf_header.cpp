#include "host_tools/io/readers/eeg/edf_header.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <numeric>

#include "host_tools/io/readers/text.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

/// The header is one block of fixed fields, and as much again for each signal.
constexpr std::size_t block_size = 256;
constexpr std::size_t number_width = 8;

/// Each field comes for all signals before the next field does.
enum Field : std::uint8_t {
  label,
  transducer,
  unit,
  physical_min,
  physical_max,
  digital_min,
  digital_max,
  filters,
  samples
};
constexpr std::array<std::size_t, 9> widths{16, 80, 8, 8, 8, 8, 8, 80, 8};

std::size_t place_of(Field field, std::size_t signal, std::size_t signals) {
  const std::size_t before = std::reduce(widths.begin(), widths.begin() + field);
  return block_size + before * signals + widths[field] * signal;
}

std::string text_of(std::string_view field) {
  return as_utf8(trimmed(field.substr(0, field.find('\0'))));
}

/// NaN unless the field is a finite number. Some recorders write a decimal comma.
double number_of(std::string_view field) {
  std::string text = text_of(field);
  std::ranges::replace(text, ',', '.');
  double value = 0;
  const char* end = text.data() + text.size();
  const auto read = std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), end, value);
  return read.ec == std::errc{} && read.ptr == end && std::abs(value) < 1e30 ? value : NAN;
}

/// The most exact text that fits a field, rounded away in `direction`, which is 1 or -1.
std::string outward_text(double value, int direction) {
  for (int decimals = number_width - 2; decimals >= 0; --decimals) {
    const double scale = std::pow(10, decimals);
    const double rounded = direction * std::ceil(direction * value * scale) / scale;
    std::string text = fmt::format("{:<8.{}f}", rounded, decimals);
    if (text.size() == number_width) return text;
  }
  return {};
}

}  // namespace

EdfHeader::EdfHeader(std::string_view file, const std::string& name)
    : sample_size(file.starts_with("\xFF"
                                   "BIOSEMI")
                      ? 3
                      : 2) {
  if (sample_size == 2 && number_of(file.substr(0, number_width)) != 0) {
    fail("{} is not an EDF or BDF file", name);
  }
  const auto require = [&](bool holds, std::string_view what) {
    if (!holds) fail("{} has a damaged header: {} is wrong", name, what);
  };
  const auto whole_number = [&](std::string_view field, double least, std::string_view what) {
    const double value = number_of(field);
    require(value >= least && value < 1e8 && value == std::trunc(value), what);
    return static_cast<std::int64_t>(value);
  };
  if (file.size() < block_size) fail("{} is cut short inside its header", name);
  const std::size_t count = whole_number(file.substr(252, 4), 1, "the number of signals");
  size = block_size * (count + 1);
  require(number_of(file.substr(184, 8)) == static_cast<double>(size),
          "its length or the number of signals");
  if (file.size() < size) fail("{} is cut short inside its header", name);
  has_pauses = file.substr(195, 2) == "+D";
  const std::int64_t promised = whole_number(file.substr(236, 8), -1, "the number of records");
  record_seconds = number_of(file.substr(244, 8));

  for (std::size_t index = 0; index < count; ++index) {
    const auto field = [&](Field f) { return file.substr(place_of(f, index, count), widths[f]); };
    EdfSignal& signal = signals.emplace_back(
        EdfSignal{text_of(field(label)), text_of(field(unit)), number_of(field(physical_min)),
                  number_of(field(physical_max)), number_of(field(digital_min)),
                  number_of(field(digital_max))});
    const std::string owner = fmt::format("signal {} '{}'", index + 1, signal.label);
    signal.samples = whole_number(field(samples), 1, "the number of samples of " + owner);
    signal.offset = record_size;
    record_size += signal.samples * sample_size;
    require(signal.holds_annotations() || record_seconds > 1e-9, "the duration of a record");
  }

  records = (file.size() - size) / record_size;
  const std::string_view rest = file.substr(size + records * record_size);
  if (promised > static_cast<std::int64_t>(records)) {
    fail("{} is cut short: its header promises {} records, but it has {}", name, promised, records);
  }
  if (records == 0) fail("{} is cut short, or holds no samples", name);
  // A recorder that was not stopped leaves -1, 0 or an earlier count.
  if (promised <= 0) {
    unfinished = rest.size();
  } else if (rest.find_first_not_of({"\0\x1A \r\n", 5}) != std::string_view::npos) {
    fail("{} is damaged: its header promises {} records of {} bytes, but {} bytes follow it", name,
         promised, record_size, file.size() - size);
  }
}

bool EdfHeader::set_range(std::size_t index, double least, double most, std::string& bytes) {
  const int limit = 1 << (8 * sample_size - 1);
  const std::array texts{outward_text(least, -1), outward_text(most, 1),
                         fmt::format("{:<8}", -limit), fmt::format("{:<8}", limit - 1)};
  if (texts[0].empty() || texts[1].empty()) return false;
  EdfSignal& signal = signals[index];
  const std::array values{&signal.physical_min, &signal.physical_max, &signal.digital_min,
                          &signal.digital_max};
  for (std::size_t i = 0; i < texts.size(); ++i) {
    const auto field = static_cast<Field>(physical_min + i);
    bytes.replace(place_of(field, index, signals.size()), number_width, texts[i]);
    *values[i] = number_of(texts[i]);
  }
  return true;
}

}  // namespace qcortex::host
