// The host and the firmware over a serial line in simulated time. What is sent carries the time at
// which it arrives, and whoever reads it moves their own clock on to that.

#include <doctest/doctest.h>

#include <condition_variable>
#include <deque>
#include <mutex>
#include <numeric>
#include <thread>
#include <utility>

#include "firmware_model/server.hpp"
#include "host_tools/device/board/board.hpp"
#include "qcortex/random.hpp"

using namespace qcortex;
using namespace qcortex::host;

namespace {

struct Bench {
  int inputs;
  int baud;
  std::uint32_t backlog;
  double patch_seconds;  ///< of learning, which comes a FIFO at a time
  double update_seconds;
  std::uint32_t fifo;

  double byte_seconds() const { return 10.0 / baud; }
};

/// One direction of the line.
class Wire {
 public:
  Wire(double byte_seconds, double latency) : byte_seconds_(byte_seconds), latency_(latency) {}

  /// Returns when the last byte has left.
  double send(firmware::Bytes bytes, double now) {
    const std::scoped_lock lock(mutex_);
    free_ = std::max(free_, now) + static_cast<double>(bytes.size()) * byte_seconds_;
    if (!bytes.empty()) pieces_.push_back({{bytes.begin(), bytes.end()}, free_ + latency_});
    changed_.notify_one();
    return free_;
  }

  firmware::Bytes receive(double& now) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return closed_ || next_ < pieces_.size(); });
    if (closed_) return {};
    Piece& piece = pieces_[next_++];
    piece.asked = now;
    now = std::max(now, piece.arrived);
    return piece.bytes;
  }

  void close() {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    changed_.notify_one();
  }

  /// The most bytes that had arrived when the reader came back for more.
  double deepest_backlog() const {
    double deepest = 0;
    for (std::size_t read = 0; read < next_; ++read) {
      double waiting = 0;
      for (std::size_t later = read; later < pieces_.size(); ++later) {
        const double to_come = (pieces_[later].arrived - pieces_[read].asked) / byte_seconds_;
        const double there =
            static_cast<double>(pieces_[later].bytes.size()) - std::max(to_come, 0.0);
        if (there <= 0) break;
        waiting += there;
      }
      deepest = std::max(deepest, waiting);
    }
    return deepest;
  }

 private:
  struct Piece {
    std::vector<std::uint8_t> bytes;
    double arrived;
    double asked = 0;
  };

  double byte_seconds_;
  double latency_;
  double free_ = 0;
  std::deque<Piece> pieces_;
  std::size_t next_ = 0;
  bool closed_ = false;
  std::mutex mutex_;
  std::condition_variable changed_;
};

struct Simulation final : firmware::Port {
  explicit Simulation(const Bench& given) : bench(given) {}

  const char* name() const override { return "simulated"; }
  std::uint32_t backlog() const override { return bench.backlog; }
  void send(firmware::Bytes bytes) override { device_time = up.send(bytes, device_time); }

  firmware::Bytes receive() override {
    const firmware::Bytes frame = down.receive(device_time);
    const std::uint64_t before = std::exchange(received, received + frame.size());
    const auto completed = [&](std::uint64_t patches) {
      const std::uint64_t bytes = patches * 2 * bench.inputs;
      const std::uint64_t times = received / bytes - before / bytes;
      return static_cast<double>(times);
    };
    device_time += completed(bench.fifo) * bench.fifo * bench.patch_seconds +
                   completed(1000) * bench.update_seconds;
    return frame;
  }

  Bench bench;
  Wire down{bench.byte_seconds(), 0};
  Wire up{bench.byte_seconds(), 0.016};  // a USB adapter holds what it receives
  double host_time = 0;
  double device_time = 0;
  std::uint64_t received = 0;
};

class SimulatedConnection final : public Connection {
 public:
  explicit SimulatedConnection(Simulation& line)
      : Connection("the board", std::chrono::microseconds(10)), line_(line), device_([&line] {
          std::vector<std::uint64_t> memory(1 << 16);
          firmware::serve(line, std::as_writable_bytes(std::span(memory)), engine_for);
        }) {}
  ~SimulatedConnection() override { line_.down.close(); }

  void send(firmware::Bytes bytes) override { line_.down.send(bytes, line_.host_time); }
  firmware::Bytes receive() override { return line_.up.receive(line_.host_time); }

 private:
  Simulation& line_;
  std::jthread device_;
};

/// The share of the line's rate that goes to patches, in a run that fetches a checkpoint after each
/// minute as the program does. One minute of it is simulated, from opening the line on.
double share_of_line(const Bench& bench) {
  const double patch_seconds = 2 * bench.inputs * bench.byte_seconds();
  const int calls = static_cast<int>(60 / patch_seconds / 128);
  Rows rows(128, bench.inputs);
  for (int i = 0; i < rows.size(); ++i) rows.data()[i] = Random(7).below(4001, i) / 1000.0F - 2;
  std::vector<std::uint32_t> order(rows.rows());
  std::iota(order.begin(), order.end(), 0);

  Simulation line(bench);
  {
    BoardSettings settings;
    settings.timeout = 600;
    settings.setup.fifo = bench.fifo;
    const auto trainer =
        make_board_trainer(std::make_unique<SimulatedConnection>(line), settings,
                           starting_model({default_settings(bench.inputs, bench.inputs)}));
    trainer->load(view(rows));
    for (int call = 0; call < calls; ++call) trainer->present(order);
    CHECK(trainer->model().counters.patches == calls * order.size());
  }
  if (bench.backlog != 0) CHECK(line.down.deepest_backlog() <= bench.backlog);
  const double share = calls * 128 * patch_seconds / line.host_time;
  MESSAGE(bench.baud, " baud, backlog ", bench.backlog, ": ", share);
  return share;
}

}  // namespace

TEST_CASE("a line with 16 ms of latency keeps nine tenths of its rate") {
  // The boards' own backlogs, with two cycles for each instruction that QEMU counts.
  CHECK(share_of_line({99, 921'600, 2800, 2 * 17'500 / 168e6, 2 * 5.8e6 / 168e6, 16}) >= 0.9);
  CHECK(share_of_line({16, 115'200, 896, 2 * 8'000 / 16e6, 2 * 4e5 / 16e6, 64}) >= 0.9);
}
