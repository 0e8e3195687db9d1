#include "host_tools/cli/options/board.hpp"

#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

constexpr double a_day = 86400;

/// Nothing if no firmware is asked for. Refuses options that would have no effect.
std::optional<BoardSettings> read_board_settings(const Arguments& arguments) {
  const std::optional<BoardSettings> line = read_line_settings(arguments);
  arguments.refuse_without({"sensor-rate"}, {"overflow", "device-speed"});
  arguments.refuse_without({"board", "port"}, {"timeout", "flash-every"});
  arguments.refuse_without({"board", "port", "sensor-rate", "raw-scale"}, {"fifo"});
  arguments.refuse_both("from-flash", "resume");
  if (!line && !arguments.has("sensor-rate") && !arguments.has("raw-scale")) return {};

  BoardSettings settings = line.value_or(BoardSettings{.timeout = a_day});
  settings.from_flash = arguments.has("from-flash");
  arguments.read(settings.sensor_rate, "sensor-rate", 0.01, 1e9);
  arguments.read(settings.device_speed, "device-speed", 1e3, 1e12);
  arguments.read(settings.raw_scale, "raw-scale", 1e-12, 1e12);
  firmware::Setup& setup = settings.setup;
  const std::string policy = arguments.text("overflow");
  setup.overflow = policy == "wait"          ? firmware::Overflow::wait
                   : policy == "drop-oldest" ? firmware::Overflow::drop_oldest
                                             : firmware::Overflow::drop_newest;
  arguments.read(setup.fifo, "fifo", 2, firmware::largest_fifo);
  arguments.read(setup.store_every, "flash-every", 1, UINT32_MAX);
  if (arguments.has("kernel")) setup.kernel = firmware::name_from(arguments.text("kernel").c_str());
  return settings;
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

Options line_options() {
  Options options{
      {"board", "NAME", "run on an emulated board, such as microbit, mps2-an386 or mps3-an547"}};
  for (const Option& option : board_options()) {
    for (const char* name : {"firmware", "port", "baud", "timeout"}) {
      if (option.name == name) options.push_back(option);
    }
  }
  return options;
}

std::optional<BoardSettings> read_line_settings(const Arguments& arguments) {
  arguments.refuse_without({"board"}, {"firmware"});
  arguments.refuse_without({"port"}, {"baud", "from-flash"});
  arguments.refuse_both("board", "port");
  if (!arguments.has("board") && !arguments.has("port")) return {};
  return BoardSettings{arguments.has("board"), arguments.number("timeout", 0.01, a_day)};
}

std::unique_ptr<Connection> connect_device(const Arguments& arguments) {
  if (arguments.has("port")) {
    std::optional<int> baud;
    arguments.read(baud, "baud", 50, 4'000'000);
    return open_serial(arguments.text("port"), baud);
  }
  if (!arguments.has("board")) return start_local_firmware();
  const std::string board = arguments.text("board");
  return start_emulator(board,
                        arguments.has("firmware") ? arguments.text("firmware") : find_image(board));
}

std::unique_ptr<Trainer> make_board_trainer(const Arguments& arguments, const Model& start) {
  if (arguments.choice("board") == "rtl") {
    for (const Option& option : board_options()) {
      if (option.name != "board" && option.name != "physical-neurons" && arguments.has(option.name))
        fail("--board rtl lacks --{}, which is for firmware", option.name);
    }
    return make_rtl_trainer(read_hardware(arguments, start.design), start);
  }
  if (arguments.has("physical-neurons")) fail("--physical-neurons needs --board rtl");
  const std::optional<BoardSettings> settings = read_board_settings(arguments);
  if (!settings) return nullptr;
  if (start.design.floating) fail("the firmware has integers only; choose --precision q16 or q8");
  return make_board_trainer(connect_device(arguments), *settings, start);
}

Option physical_neurons_option() {
  return {"physical-neurons", "N",
          "how many neurons the Verilog has, to serve the layer's in turn (default: 2)"};
}

Hardware read_hardware(const Arguments& arguments, const Design& design) {
  if (!arguments.has("physical-neurons")) return hardware_for(design, {});
  return hardware_for(design, arguments.integer("physical-neurons", 1, max_neurons));
}

}  // namespace qcortex::host
