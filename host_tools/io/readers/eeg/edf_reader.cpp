#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/split.hpp>
#include <charconv>
#include <cmath>
#include <map>

#include "host_tools/io/files/mapped_file.hpp"
#include "host_tools/io/readers/columns.hpp"
#include "host_tools/io/readers/eeg/edf_header.hpp"
#include "host_tools/io/readers/eeg/markers.hpp"
#include "host_tools/io/readers/input_file.hpp"

namespace qcortex::host {
namespace {

class EdfReader final : public SignalReader {
 public:
  EdfReader(const std::string& path, std::vector<std::size_t> columns)
      : file_(path), header_(file_.bytes(), path), columns_(std::move(columns)) {}

  Eigen::Index read(double* __restrict into, Eigen::Index most) override {
    constexpr std::size_t rows_in_cache = 32;  // while each of their columns is written
    const std::size_t wanted = std::min<std::uint64_t>(most, rows_ - row_);
    for (std::size_t done = 0; done < wanted;) {
      const std::size_t first = row_ % samples_;
      const std::size_t count = std::min({wanted - done, samples_ - first, rows_in_cache});
      const char* record = header_.record(file_.bytes(), row_ / samples_).data();
      file_.will_read(header_.record_size * count / samples_);
      for (std::size_t column = 0; column < columns_.size(); ++column) {
        const EdfSignal& signal = header_.signals[columns_[column]];
        for (std::size_t i = 0; i < count; ++i) {
          into[(done + i) * columns_.size() + column] =
              signal.to_physical(header_.sample(record + signal.offset, first + i));
        }
      }
      done += count;
      row_ += count;
    }
    return static_cast<Eigen::Index>(wanted);
  }

  std::uint64_t seek(std::uint64_t row) override {
    file_.will_read(header_.record_size + bytes_per_fault);
    return row_ = std::min(row, rows_);
  }

 private:
  MappedFile file_;
  EdfHeader header_;
  std::vector<std::size_t> columns_;
  std::size_t samples_ = header_.signals.at(columns_.front()).samples;
  std::uint64_t rows_ = header_.records * samples_;
  std::uint64_t row_ = 0;
};

struct Annotation {
  double onset = NAN;  ///< in seconds
  double duration = 0;
  std::string text = {};
};

/// EDF+ writes +onset, then 21 and a duration if there is one, then 20 after it and after each
/// text, and then 0. A record's first annotation has no text, and says when the record starts.
std::vector<Annotation> parse_annotations(std::string_view bytes) {
  const auto split = [](std::string_view text, char mark) {
    std::vector<std::string> parts;
    return boost::algorithm::split(parts, text, [=](char c) { return c == mark; });
  };
  std::vector<Annotation> annotations;
  for (const std::string& list : split(bytes.substr(0, bytes.find_last_not_of('\0') + 1), 0)) {
    const std::vector<std::string> parts = split(list, 20);
    const std::string& time = parts.front();
    const char* end = time.data() + time.size();
    Annotation annotation;
    const char* next =
        std::from_chars(time.data() + (time.starts_with('+') ? 1 : 0), end, annotation.onset).ptr;
    if (next != end) std::from_chars(next + 1, end, annotation.duration);
    for (std::size_t part = 1; part < parts.size() && std::isfinite(annotation.onset); ++part) {
      annotation.text = parts[part];
      annotations.push_back(annotation);
    }
  }
  return annotations;
}

void read_events(const MappedFile& file, const EdfHeader& header, SignalInfo& info) {
  const double rate = info.sample_rate.value_or(0);
  const double record_rows = header.record_seconds * rate;
  std::vector<Annotation> events;
  std::vector<std::pair<double, double>> pieces{
      {0, 0}};  // the time and the row at each one's start
  for (std::uint64_t index = 0; index < header.records; ++index) {
    double start = NAN;
    for (const EdfSignal& signal : header.signals) {
      if (!signal.holds_annotations()) continue;
      file.will_read(std::min(header.record_size, bytes_per_fault));
      const std::string_view record = header.record(file.bytes(), index);
      for (Annotation& annotation :
           parse_annotations(record.substr(signal.offset, signal.samples * header.sample_size))) {
        if (std::isnan(start)) start = annotation.onset;
        if (!annotation.text.empty()) events.push_back(std::move(annotation));
      }
    }
    if (index == 0 && !std::isnan(start)) pieces.front().first = start;
    if (!header.has_pauses) continue;
    const double row = std::round(static_cast<double>(index) * record_rows);
    const double late_rows = (start - pieces.back().first) * rate - (row - pieces.back().second);
    if (!(late_rows > -record_rows)) {
      fail("{} is damaged: record {} has no time, or one out of order", info.name, index + 1);
    }
    if (late_rows < 1) continue;
    pieces.emplace_back(start, row);
    add_event(info, "boundary", row, row);
  }

  const auto row_at = [&](double time) {
    const auto next = std::upper_bound(pieces.begin() + 1, pieces.end(), std::pair(time, HUGE_VAL));
    const double row = next[-1].second + (time - next[-1].first) * rate;
    return next == pieces.end() ? row : std::min(row, next->second);
  };
  for (const auto& [onset, duration, text] : events) {
    add_event(info, text, row_at(onset), row_at(onset + duration));
  }
  sort_events(info);
}

using ByRate = std::map<std::size_t, std::vector<std::size_t>>;  ///< by samples in a record

[[noreturn]] void refuse_mixed_rates(const ByRate& groups, const EdfHeader& header,
                                     const std::string& path) {
  std::vector<std::string> choices;
  for (auto [samples, columns] : groups) {
    for (std::size_t& column : columns) ++column;
    choices.push_back(fmt::format("{} at {:g} Hz", fmt::join(columns, ","),
                                  static_cast<double>(samples) / header.record_seconds));
  }
  fail("{} has channels at different rates; choose those of one rate with `columns`: {}", path,
       fmt::join(choices, "; "));
}

/// All but triggers and annotations. Of several rates, one must lead in channels and in samples.
std::vector<std::size_t> usual_columns(const EdfHeader& header, const std::string& path) {
  ByRate groups;
  for (std::size_t index = 0; index < header.signals.size(); ++index) {
    const EdfSignal& signal = header.signals[index];
    if (signal.holds_annotations() || names_triggers(signal.label) || signal.unit == "Boolean") {
      continue;
    }
    groups[signal.samples].push_back(index);
  }
  if (groups.empty()) throw NotData(path + " holds only annotations or triggers");
  const auto& [samples, columns] = *std::ranges::max_element(
      groups, {}, [](const auto& group) { return group.first * group.second.size(); });
  for (const auto& [other_samples, others] : groups) {
    if (other_samples != samples && others.size() >= columns.size()) {
      refuse_mixed_rates(groups, header, path);
    }
  }
  return columns;
}

}  // namespace

SignalFile open_edf(const std::string& path, const InputSettings& settings) {
  const MappedFile file(path);
  const EdfHeader header(file.bytes(), path);
  std::vector<std::string> labels;
  for (const EdfSignal& signal : header.signals) labels.push_back(signal.label);
  const std::vector<std::size_t> columns =
      settings.columns.empty() ? usual_columns(header, path)
                               : choose_columns(settings.columns, labels.size(), labels, path);
  const std::size_t samples = header.signals[columns.front()].samples;
  SignalInfo info{.name = path,
                  .columns = checked_channels(columns.size(), path),
                  .rows = header.records * samples,
                  .sample_rate = static_cast<double>(samples) / header.record_seconds,
                  .column_names = pick(labels, columns),
                  .eeg = true,
                  .origin = {path, columns}};
  ByRate groups;
  for (const std::size_t column : columns) {
    const EdfSignal& signal = header.signals[column];
    if (signal.holds_annotations()) fail("column {} of {} holds annotations", column + 1, path);
    if (!(signal.digital_max - signal.digital_min >= 1) || std::isnan(signal.gain())) {
      fail(
          "{} has a damaged header: the range of signal {} '{}' is wrong; `columns` can leave it "
          "out",
          path, column + 1, signal.label);
    }
    groups[signal.samples].push_back(column);
    info.units.push_back(signal.unit);
  }
  if (groups.size() > 1) refuse_mixed_rates(groups, header, path);
  read_events(file, header, info);

  std::vector<std::string> left_out;
  for (std::size_t index = 0; settings.columns.empty() && index < labels.size(); ++index) {
    const EdfSignal& signal = header.signals[index];
    if (signal.holds_annotations() || std::ranges::binary_search(columns, index)) continue;
    left_out.push_back(fmt::format("channel {} '{}' ({})", index + 1, signal.label,
                                   signal.samples == samples ? "triggers" : "another rate"));
  }
  if (header.unfinished > 0) {
    left_out.push_back(fmt::format("the {} bytes of an unfinished last record", header.unfinished));
  }
  return {info, [=] { return std::make_unique<EdfReader>(path, columns); }, left_out};
}

}  // namespace qcortex::host
