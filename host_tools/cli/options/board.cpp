#include "host_tools/cli/options/board.hpp"

#include <algorithm>

#include "host_tools/cli/options/hardware.hpp"
#include "host_tools/device/board/emulator.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

firmware::Overflow read_overflow(const Arguments& arguments) {
  const std::string policy = arguments.text("overflow");
  if (policy == "wait") return firmware::Overflow::wait;
  return policy == "drop-oldest" ? firmware::Overflow::drop_oldest
                                 : firmware::Overflow::drop_newest;
}

void refuse_idle_options(const Arguments& arguments, bool board, bool device) {
  const auto require = [&](bool met, const char* need, std::initializer_list<const char*> options) {
    for (const char* option : options) {
      if (arguments.has(option) && !met) fail("--{} needs {}", option, need);
    }
  };
  require(arguments.has("board"), "--board", {"firmware"});
  require(arguments.has("port"), "--port", {"baud", "from-flash"});
  require(arguments.has("sensor-rate"), "--sensor-rate", {"overflow", "device-speed"});
  require(board, "--board or --port", {"timeout", "flash-every"});
  require(device, "--board, --port or --sensor-rate", {"fifo"});
  for (const auto& [one, other] : {std::pair{"board", "port"}, {"from-flash", "resume"}}) {
    if (arguments.has(one) && arguments.has(other)) fail("give --{} or --{}, not both", one, other);
  }
}

}  // namespace

Options board_options() {
  return {
      {"board", "NAME",
       "learn on an emulated board, such as microbit, netduinoplus2, mps2-an386 or mps3-an547, "
       "or on the Verilog (rtl)"},
      physical_neurons_option(),
      {"firmware", "FILE", "the image for --board, in place of the one that comes with qcortex"},
      {"port", "DEVICE", "learn on the board at the end of this serial line"},
      {"baud", "N",
       "the rate at which the image on --port listens (default: 921600 or 115200, whichever "
       "answers)"},
      {"timeout", "SECONDS", "how long a board may take to answer", "20"},
      {"flash-every", "N", "have the board store a checkpoint every N updates, and at the end"},
      {"from-flash", "", "go on from the checkpoint in the board's flash"},
      {"sensor-rate", "HZ", "model a sensor that delivers this many patches a second"},
      {"overflow", "drop-newest|drop-oldest|wait", "what a full FIFO does to the sensor",
       "drop-newest"},
      {"device-speed", "N",
       "multiply-accumulates a second, for --sensor-rate (default: as the board measures, else "
       "1e8)"},
      {"raw-scale", "N",
       "have the device whiten: send raw patches of N counts per unit, such as 255 for images"},
      {"fifo", "N", "patches in the device's FIFO (default: 192, or what fits)"}};
}

std::optional<BoardSettings> read_board_settings(const Arguments& arguments) {
  const auto has = [&](const char* option) { return arguments.has(option); };
  const bool board = has("board") || has("port");
  const bool device = board || has("sensor-rate") || has("raw-scale");
  refuse_idle_options(arguments, board, device);
  if (!device) return std::nullopt;

  constexpr double a_day = 86400;
  BoardSettings settings;
  settings.emulated = has("board");
  settings.timeout = board ? arguments.number("timeout", 0.01, a_day) : a_day;
  settings.from_flash = has("from-flash");
  if (has("sensor-rate")) settings.sensor_rate = arguments.number("sensor-rate", 0.01, 1e9);
  if (has("device-speed")) settings.device_speed = arguments.number("device-speed", 1e3, 1e12);
  if (has("raw-scale")) settings.raw_scale = arguments.number("raw-scale", 1e-12, 1e12);
  firmware::Setup& setup = settings.setup;
  setup.overflow = read_overflow(arguments);
  if (has("fifo")) setup.fifo = arguments.integer("fifo", 2, firmware::largest_fifo);
  if (has("flash-every")) setup.store_every = arguments.integer("flash-every", 1, UINT32_MAX);
  if (has("kernel")) setup.kernel = firmware::name_from(arguments.text("kernel").c_str());
  return settings;
}

std::unique_ptr<Connection> connect_device(const Arguments& arguments) {
  if (arguments.has("port")) {
    std::optional<int> baud;
    if (arguments.has("baud")) baud = arguments.integer("baud", 50, 4'000'000);
    return open_serial(arguments.text("port"), baud);
  }
  if (!arguments.has("board")) return start_local_firmware();
  const std::string board = arguments.text("board");
  return start_emulator(board,
                        arguments.has("firmware") ? arguments.text("firmware") : find_image(board));
}

std::unique_ptr<Trainer> make_board_trainer(const Arguments& arguments, const Model& start) {
  if (auto rtl = make_rtl_board(arguments, start, board_options())) return rtl;
  const std::optional<BoardSettings> settings = read_board_settings(arguments);
  if (!settings) return nullptr;
  if (start.design.floating) fail("the firmware has integers only; choose --precision q16 or q8");
  return make_board_trainer(connect_device(arguments), *settings, start);
}

}  // namespace qcortex::host
