// The host's trainer and the firmware, with a line between them that the tests can spoil.

#include <doctest/doctest.h>
#include <sys/socket.h>
#include <unistd.h>

#include <functional>
#include <nlohmann/json.hpp>
#include <numeric>
#include <thread>

#include "firmware_model/mapped_flash.hpp"
#include "firmware_model/server.hpp"
#include "host_tools/device/board/board.hpp"
#include "qcortex/random.hpp"

using namespace qcortex;
using namespace qcortex::host;
using doctest::Contains;

namespace {

using Buffer = std::vector<std::uint8_t>;

/// A small board. Each frame in either direction passes through `spoil`.
struct TestBoard final : firmware::Port {
  std::function<void(Buffer&)> spoil = [](Buffer&) {};
  firmware::EngineChoice choose = engine_for;
  int frames_until_reset = -1;
  int line = -1;
  std::uint32_t kept_bytes = 0;
  std::vector<std::uint64_t> memory = std::vector<std::uint64_t>(1 << 13);
  std::vector<std::uint32_t> words = std::vector<std::uint32_t>(2000);
  firmware::MappedFlash slots{words};
  Buffer out;
  Buffer in;

  const char* name() const override { return "test"; }
  firmware::Flash* flash() override { return &slots; }
  std::uint32_t backlog() const override { return kept_bytes; }
  void send(firmware::Bytes bytes) override { out.insert(out.end(), bytes.begin(), bytes.end()); }

  firmware::Bytes receive() override {
    if (!out.empty()) spoil(out);
    ::send(line, out.data(), out.size(), MSG_NOSIGNAL);
    out.clear();
    if (frames_until_reset-- == 0) return {};
    in.resize(kept_bytes != 0 ? 300 : 4096);
    in.resize(std::max<ssize_t>(read(line, in.data(), in.size()), 0));
    if (!in.empty()) spoil(in);
    return in;
  }

  void run() {
    do {
      firmware::serve(*this, std::as_writable_bytes(std::span(memory)), choose);
    } while (!in.empty());
  }
};

class TestConnection final : public Connection {
 public:
  explicit TestConnection(TestBoard& board)
      : Connection("the board", std::chrono::nanoseconds(1)), board_(board) {
    board.line = make_pair();
    thread_ = std::thread([&board] { board.run(); });
  }
  ~TestConnection() override {
    shutdown(file_, SHUT_RDWR);
    thread_.join();
    close(board_.line);
  }

 private:
  TestBoard& board_;
  std::thread thread_;
};

constexpr int inputs = 9;

Model start(int size = inputs, Precision precision = Precision::q16) {
  Settings settings = default_settings(size, size, precision);
  settings.window = 100;
  return starting_model({settings});
}

BoardSettings patient() {
  BoardSettings settings;
  settings.timeout = 60;
  return settings;
}

std::unique_ptr<Trainer> on(TestBoard& board, const Model& from,
                            const BoardSettings& settings = patient()) {
  return make_board_trainer(std::make_unique<TestConnection>(board), settings, from);
}

/// The state after patches `first` to `last` - 1 of one stream.
Model learn(Trainer& trainer, std::uint32_t first, std::uint32_t last) {
  Rows rows(last, inputs);
  for (int i = 0; i < rows.size(); ++i) rows.data()[i] = Random(7).below(4001, i) / 1000.0F - 2;
  std::vector<std::uint32_t> order(last - first);
  std::iota(order.begin(), order.end(), first);
  trainer.load(view(rows));
  trainer.present(order);
  return trainer.model();
}

std::string host_state(std::uint32_t patches) {
  return learn(*make_trainer(start()), 0, patches).state;
}

}  // namespace

TEST_CASE("the firmware ends with the host's state, also when it resumes inside a window") {
  TestBoard board;
  const Model half = learn(*on(board, start()), 0, 350);
  CHECK(half.state == host_state(350));
  CHECK(learn(*on(board, half), 350, 720).state == host_state(720));
}

TEST_CASE("damaged, lost and doubled frames change nothing") {
  TestBoard board;
  SUBCASE("one at a time") {}
  SUBCASE("sent ahead") { board.kept_bytes = 2000; }
  int spoiled = 0;
  board.spoil = [&, frame = 0U](Buffer& bytes) mutable {
    const Random dice = Random(1).fork(++frame);
    if (frame == 40 || frame == 61) {
      bytes = {0};
    } else if (dice.below(10, 0) == 0) {
      bytes[1 + dice.below(bytes.size() - 2, 1)] ^= 0x80;
      ++spoiled;
    } else if (dice.below(20, 2) == 0) {
      const Buffer copy = bytes;
      bytes.insert(bytes.end(), copy.begin(), copy.end());
    }
  };
  nlohmann::ordered_json figures;
  {
    const auto trainer = on(board, start());
    CHECK(learn(*trainer, 0, 6000).state == host_state(6000));
    trainer->report(figures);
  }
  CHECK(spoiled > 20);
  CHECK(figures["retransmissions"].get<int>() > 20);
}

TEST_CASE("a board that restarts is reported, and comes back from its flash") {
  TestBoard board;
  BoardSettings settings = patient();
  settings.setup.store_every = 2;
  settings.setup.fifo = 10;
  board.frames_until_reset = 30;
  CHECK_THROWS_WITH(learn(*on(board, start(), settings), 0, 2000), Contains("restarted"));

  settings.from_flash = true;
  const auto trainer = on(board, start(), settings);
  const std::uint64_t kept = trainer->model().counters.patches;
  CHECK(kept >= 200);
  CHECK(kept % 200 == 0);
  CHECK(learn(*trainer, kept, 2000).state == host_state(2000));
}

TEST_CASE("a board names what it cannot do") {
  TestBoard board;
  BoardSettings settings = patient();
  CHECK_THROWS_WITH(on(board, start(99)), Contains("too large"));
  settings.from_flash = true;
  CHECK_THROWS_WITH(on(board, start(), settings), Contains("no checkpoint"));

  settings.from_flash = false;
  settings.setup.store_every = 1;
  CHECK_THROWS_WITH(on(board, start(24), settings), Contains("flash slots of 4000 bytes"));
  on(board, start(), settings)->model();
  settings.from_flash = true;
  CHECK_THROWS_WITH(on(board, start(8), settings), Contains("other settings"));

  settings.setup.kernel = firmware::name_from("abacus");
  CHECK_THROWS_WITH(on(board, start(), settings), Contains("no kernel"));
  board.choose = [](const Settings&, int kernel) { return q16_engine(kernel); };
  CHECK_THROWS_WITH(on(board, start(inputs, Precision::q8)), Contains("without the engine"));
}
