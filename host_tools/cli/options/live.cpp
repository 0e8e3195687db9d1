#include "host_tools/cli/options/live.hpp"

#include "host_tools/cli/options/board.hpp"
#include "host_tools/cli/options/feed.hpp"
#include "host_tools/cli/options/input.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {

Options live_options() {
  return {{"dim", "N", "the input is bare little-endian values, N to a row"},
          {"dtype", "int16|int32|float32", "the type of those values", "float32"},
          {"memory", "N",
           "the most samples that the filters rest on (default: as many as the world stays steady "
           "for)"}};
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
  for (const auto& [option, need] : {std::pair{"firmware", "board"}, {"baud", "port"}}) {
    if (arguments.has(option) && !arguments.has(need)) fail("--{} needs --{}", option, need);
  }
  if (arguments.has("board") && arguments.has("port")) fail("give --board or --port, not both");
  if (!arguments.has("board") && !arguments.has("port")) return {};
  if (arguments.has("kernel")) fail("--kernel is for the host: a board runs its fastest");
  BoardSettings settings;
  settings.emulated = arguments.has("board");
  settings.timeout = arguments.number("timeout", 0.01, 86400);
  return settings;
}

Element read_element(const Arguments& arguments) {
  if (!arguments.has("dtype") || arguments.text("dtype") == "float32") return float32_element;
  if (!arguments.has("dim"))
    fail("--dtype is for bare values; give their number in a row with --dim");
  return {'i', arguments.text("dtype") == "int16" ? 2U : 4U};
}

std::uint32_t read_memory(const Arguments& arguments) {
  return arguments.has("memory") ? arguments.integer("memory", 1, UINT32_MAX) : 0;
}

LiveSource open_live_source(const Arguments& arguments, const Model* model) {
  if (arguments.inputs().empty()) fail("no input is given: name a recording, or - for a pipe");
  return {arguments.inputs(), input_settings(arguments), read_dim(arguments),
          read_element(arguments), model};
}

}  // namespace qcortex::host
