#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "host_tools/device/board/board.hpp"
#include "host_tools/model/live/trackers.hpp"
#include "host_tools/support/error.hpp"
#include "host_tools/support/feedback.hpp"

namespace qcortex::host {

using firmware::Request;

BoardTracker::BoardTracker(std::unique_ptr<Connection> connection, const BoardSettings& settings,
                           const std::string& checkpoint)
    : emulated_(settings.emulated),
      link_(std::move(connection), HostLink::Seconds(settings.timeout)),
      copy_(load_tracker(checkpoint)) {
  heard_ = copy_->report().samples;
  link_.write(Request::track);
  link_.write_bytes(checkpoint);
  link_.flush();
}

void BoardTracker::present(const std::int32_t* samples, std::size_t count) {
  link_.write(Request::patches);
  link_.write(static_cast<std::uint32_t>(count));
  link_.write(samples, count * settings().channels * sizeof *samples);
  const auto window = static_cast<std::uint64_t>(live_window(settings().neurons));
  filters_are_stale_ = filters_are_stale_ || heard_ % window + count >= window;
  copy_is_stale_ = true;
  heard_ += count;
}

qcortex_matrix BoardTracker::receive(IntegerMatrix& room, int rows, int columns) const {
  auto& [entries, offsets, shifts] = room;
  const auto fill = [&](auto& values, int count) {
    values.resize(count);
    link_.read(values.data(), std::span(values).size_bytes());
  };
  fill(entries, rows * columns);
  fill(offsets, rows);
  fill(shifts, rows);
  const auto wild = [](int shift) { return shift < 1 || shift > QCORTEX_MAX_MATRIX_SHIFT; };
  if (std::ranges::any_of(shifts, wild)) fail("{} sent damaged filters", link_.name());
  return {rows, columns, entries.data(), offsets.data(), shifts.data()};
}

const qcortex_live_filters& BoardTracker::filters() const {
  if (!filters_are_stale_) return filters_;
  link_.write(Request::filters);
  filters_.filters = receive(received_[0], settings().neurons, settings().channels);
  filters_.patterns = receive(received_[1], settings().channels, settings().neurons);
  filters_are_stale_ = false;
  return filters_;
}

Tracker& BoardTracker::fetched() const {
  if (!copy_is_stale_) return *copy_;
  link_.write(Request::fetch);
  measured_ = link_.read<firmware::TrackingReport>();
  std::string checkpoint(checkpoint_size(*copy_), '\0');
  link_.read(checkpoint.data(), checkpoint.size());
  copy_ = load_tracker(checkpoint);
  copy_is_stale_ = false;
  return *copy_;
}

void BoardTracker::adopt(const LiveStart& /*start*/) {
  fail("{} has already started", link_.name());
}

void BoardTracker::describe(nlohmann::ordered_json& figures) const {
  fetched();
  figures["board"] = text_of(link_.greeting().board);
  figures["kernel"] = text_of(measured_.kernel);
  figures["tracker_bytes"] = measured_.tracker_bytes;
  if (measured_.stack_bytes != 0) figures["stack_bytes"] = measured_.stack_bytes;
  if (link_.greeting().clock_hz == 0 || measured_.samples == 0) return;
  const std::string unit = emulated_ ? "instructions" : "cycles";
  const auto count = [&](std::uint64_t ticks, std::uint64_t calls = 1) {
    const double each = emulated_ ? link_.greeting().clock_hz * emulated_instruction_seconds : 1;
    return std::llround(static_cast<double>(ticks) / each / static_cast<double>(calls));
  };
  figures[unit + "_per_sample"] = count(measured_.work_ticks, measured_.samples);
  figures[unit + "_to_separate"] = count(measured_.longest_separating);
  figures[unit + "_to_clean"] = count(measured_.longest_cleaning);
  figures[unit + "_in_longest_call"] = count(measured_.longest_learning);
  note(fmt::format(
      "{} took {} {} per sample, at most {} of them to separate it, and {} in its longest call",
      link_.name(), count(measured_.work_ticks, measured_.samples), unit,
      count(measured_.longest_separating), count(measured_.longest_learning)));
}

}  // namespace qcortex::host
