#include "host_tools/io/readers/eeg/eeglab.hpp"

#include <cmath>
#include <filesystem>
#include <numbers>

#include "host_tools/io/readers/arrays/spool.hpp"
#include "host_tools/io/readers/columns.hpp"
#include "host_tools/io/readers/eeg/markers.hpp"
#include "host_tools/io/readers/text.hpp"

namespace qcortex::host {
namespace {

/// EEGLAB's X points at the nose and its Y at the left ear, unless `nose` names another axis.
std::optional<Position> position_of(matvar_t* channels, std::size_t index, std::string_view nose) {
  const auto value = [&](const char* name) { return number_of(field_of(channels, name, index)); };
  Eigen::Vector3d place(value("X"), value("Y"), value("Z"));
  if (!place.allFinite()) {
    const double azimuth = -value("theta") * std::numbers::pi / 180;
    const double from_top = value("radius") * std::numbers::pi;
    place = {std::sin(from_top) * std::cos(azimuth), std::sin(from_top) * std::sin(azimuth),
             std::cos(from_top)};
  }
  if (!place.allFinite() || place.isZero(0)) return {};
  place.normalize();
  const double sign = nose.starts_with('-') ? -1 : 1;
  if (nose.ends_with('Y')) return Position{sign * place.x(), sign * place.y(), place.z()};
  return Position{-sign * place.y(), sign * place.x(), place.z()};
}

void read_events(const EeglabFile& file, SignalInfo& info) {
  matvar_t* events = file.field("event");
  for (std::size_t index = 0; field_of(events, "latency", index) != nullptr; ++index) {
    const double first = number_of(field_of(events, "latency", index)) - 1;
    if (std::isnan(first)) continue;
    add_event(info, text_of(field_of(events, "type", index)), first,
              first + number_of(field_of(events, "duration", index)));
  }
  const auto length = static_cast<std::uint64_t>(number_of(file.field("pnts")));
  const matvar_t* rejected = field_of(file.field("reject"), "rejmanual");
  for (std::uint64_t row = 0; info.rows > length && row < info.rows; row += length) {
    if (row > 0) info.breaks.push_back(row);
    if (number_of(rejected, row / length) > 0) info.bad.push_back({row, length});
  }
  sort_events(info);
}

}  // namespace

namespace fs = std::filesystem;

EeglabFile::EeglabFile(const std::string& path) : path_(path), mat_(MatFile::inflated(path)) {
  mat_.load();
  if (field("data") == nullptr || field("nbchan") == nullptr) {
    fail("{} is not one EEGLAB dataset: it has no 'data' or no 'nbchan'", path);
  }
}

matvar_t* EeglabFile::field(const char* name) const {
  matvar_t* whole = mat_.find("EEG");
  return whole != nullptr ? field_of(whole, name) : mat_.find(name);
}

std::string EeglabFile::data_path() const {
  const std::string stored = text_of(field("data"));
  if (stored.empty()) return {};
  if (extension_of(stored) != ".fdt") {
    fail("{} keeps its samples in a file that is no .fdt; save it again with EEGLAB", path_);
  }
  // People rename the two files together.
  const fs::path named =
      fs::path(path_).replace_filename(stored.substr(stored.find_last_of("/\\") + 1));
  for (const fs::path& candidate : {named, fs::path(path_).replace_extension(".fdt")}) {
    if (std::error_code missing; fs::exists(candidate, missing)) return candidate;
  }
  fail("{} keeps its samples in {}, which is missing", path_, named.native());
}

StoredArray EeglabFile::samples() const {
  const auto count = [&](const char* name, double fallback) {
    const double value = field(name) != nullptr ? number_of(field(name)) : fallback;
    if (!(value >= 1 && value < 0x1p31) || value != std::trunc(value)) {
      fail("{} is damaged or empty: its '{}' is {}", path_, name, value);
    }
    return static_cast<std::uint64_t>(value);
  };
  const std::uint64_t channels = checked_channels(count("nbchan", 0), path_);
  const std::uint64_t rows = count("pnts", 0) * count("trials", 1);
  StoredArray array{path_, float32_element, {rows, channels}, {channels, 1}, {}};
  const auto check_size = [&](std::string_view bytes, const std::string& holder) {
    const std::uint64_t row_size = channels * array.element.size;
    if (bytes.size() % row_size == 0 && bytes.size() / row_size == rows) return;
    fail("{} is cut short or damaged: {} samples of {} channels are promised, but {} has {} bytes",
         path_, rows, channels, holder, bytes.size());
  };

  if (const std::string path = data_path(); !path.empty()) {
    const auto file = std::make_shared<const MappedFile>(path);
    check_size(file->bytes(), path);
    array.load = [file] { return ArrayBytes{file, file->bytes().data()}; };
    return array;
  }
  const matvar_t& data = *field("data");
  const std::string_view values = numbers_of(&data, array.element);
  check_size(values, "its 'data'");
  if (data.dims[0] != channels) fail("{} is damaged: its 'data' has no row per channel", path_);
  Spool spool(path_, values.size());
  spool.write(values);
  array.load = [bytes = spool.map()] { return bytes; };
  return array;
}

SignalFile open_eeglab(const std::string& path, const InputSettings& settings) {
  const EeglabFile file(path);
  const StoredArray samples = file.samples();
  matvar_t* channels = file.field("chanlocs");
  std::vector<std::string> labels;
  std::vector<std::size_t> columns;
  std::vector<std::string> left_out;
  for (std::size_t index = 0; index < samples.shape[1]; ++index) {
    labels.push_back(text_of(field_of(channels, "labels", index)));
    if (!names_triggers(labels.back()) &&
        !names_triggers(text_of(field_of(channels, "type", index)))) {
      columns.push_back(index);
    } else if (settings.columns.empty()) {
      left_out.push_back(fmt::format("channel {} '{}' (triggers)", index + 1, labels.back()));
    }
  }
  if (std::ranges::all_of(labels, &std::string::empty)) labels.clear();
  if (!settings.columns.empty()) {
    columns = choose_columns(settings.columns, samples.shape[1], labels, path);
  }
  if (columns.empty()) throw NotData(path + " holds only triggers");

  SignalFile signals = array_columns(samples, columns, settings.gaps);
  signals.left_out = left_out;
  signals.companion = file.data_path();
  SignalInfo& info = signals.info;
  const double rate = number_of(file.field("srate"));
  if (!(rate > 0) || std::isinf(rate)) fail("{} is damaged: its 'srate' is {}", path, rate);
  info.sample_rate = rate;
  info.column_names = pick(labels, columns);
  info.units.assign(columns.size(), "uV");
  const std::string nose = text_of(field_of(file.field("chaninfo"), "nosedir"));
  for (const std::size_t column : columns)
    info.positions.push_back(position_of(channels, column, nose));
  if (std::ranges::none_of(info.positions, &std::optional<Position>::has_value))
    info.positions.clear();
  info.eeg = true;
  info.origin = {path, columns};
  read_events(file, info);
  return signals;
}

}  // namespace qcortex::host
