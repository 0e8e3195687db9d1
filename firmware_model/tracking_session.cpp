#include "firmware_model/tracking_session.hpp"

#include <algorithm>

#include "qcortex/live.hpp"

namespace qcortex::firmware {
namespace {

class TrackingSession {
 public:
  TrackingSession(Port& port, Link& link) : port_(port), link_(link) {}

  bool start(std::span<std::byte> memory) {
    LiveSettings settings;
    if (!accept(load_settings(link_.in(), settings))) return false;
    const LiveEngine engine = live_engine();
    const std::size_t rows = 2 * sizeof(std::int32_t) * settings.channels;
    report_.tracker_bytes = engine.memory(settings);
    report_.kernel = name_from(engine.kernel);
    if (rows + report_.tracker_bytes > memory.size()) {
      link_.refuse({Cause::too_large, static_cast<std::uint32_t>(rows + report_.tracker_bytes),
                    static_cast<std::uint32_t>(memory.size())});
      return false;
    }
    raw_ = reinterpret_cast<std::int32_t*>(memory.data());
    sources_ = raw_ + settings.channels;
    tracker_ = engine.create(settings, memory.subspan(rows));
    idle_ticks_ = timed([] {});
    return accept(load_state(link_.in(), *tracker_));
  }

  bool obey(Request request) {
    if (request == Request::patches) return take_samples();
    if (request == Request::filters) return send_filters();
    if (request != Request::fetch) return false;
    report_.stack_bytes = port_.stack_used();
    return link_.out().fields(report_) && save_checkpoint(*tracker_, link_.out());
  }

 private:
  bool take_samples() {
    std::uint32_t count = 0;
    if (!link_.in().fields(count)) return false;
    auto* tracker = reinterpret_cast<qcortex_tracker*>(tracker_);
    for (; count > 0; --count) {
      if (!link_.in().row(raw_, tracker_->settings().channels)) return false;
      const std::uint16_t first = 0;
      const auto separating = timed([&] { qcortex_live_separate(tracker, raw_, sources_); });
      const auto learning = timed([&] { qcortex_live_learn(tracker, raw_, 1); });
      const auto cleaning = timed([&] { qcortex_live_clean(tracker, &first, 1, raw_, sources_); });
      ++report_.samples;
      report_.work_ticks += separating + learning;
      report_.longest_separating = std::max(report_.longest_separating, separating);
      report_.longest_learning = std::max(report_.longest_learning, learning);
      report_.longest_cleaning = std::max(report_.longest_cleaning, cleaning);
    }
    return true;
  }

  bool send_filters() {
    Archive& out = link_.out();
    const auto send = [&](const qcortex_matrix& matrix) {
      return out.row(const_cast<std::int32_t*>(matrix.entries), matrix.rows * matrix.columns) &&
             out.row(const_cast<std::int64_t*>(matrix.offsets), matrix.rows) &&
             out.row(const_cast<std::uint8_t*>(matrix.shifts), matrix.rows);
    };
    return send(tracker_->filters().filters) && send(tracker_->filters().patterns);
  }

  template <class Task>
  std::uint64_t timed(Task task) {
    port_.start_stopwatch();
    task();
    return std::max(port_.stop_stopwatch(), idle_ticks_) - idle_ticks_;
  }

  bool accept(CheckpointStatus status) {
    if (status == CheckpointStatus::too_new) link_.refuse({Cause::newer_checkpoint});
    return status == CheckpointStatus::ok;
  }

  Port& port_;
  Link& link_;
  Tracker* tracker_ = nullptr;
  std::int32_t* raw_ = nullptr;
  std::int32_t* sources_ = nullptr;
  std::uint64_t idle_ticks_ = 0;  ///< what the stopwatch shows for no work
  TrackingReport report_{};
};

}  // namespace

void serve_tracker(Port& port, Link& link, std::span<std::byte> memory) {
  TrackingSession session(port, link);
  if (!session.start(memory)) return;
  Request request{};
  while (link.in().fields(request) && session.obey(request)) {
  }
}

}  // namespace qcortex::firmware
