#include "host_tools/device/board/connection.hpp"

#include <algorithm>
#include <filesystem>
#include <string_view>
#include <system_error>
#include <vector>

#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

namespace fs = std::filesystem;

enum class Kind { uart, semihosted, linux_program };

struct Board {
  std::string_view name;
  Kind kind;
  std::string_view preset = {};
  std::string_view emulator = "qemu-system-arm";
};

constexpr Board known_boards[] = {{"microbit", Kind::uart, "cortex-m0"},
                                  {"netduinoplus2", Kind::uart, "cortex-m4"},
                                  {"mps2-an386", Kind::semihosted, "cortex-m4"},
                                  {"mps2-an500", Kind::uart, "cortex-m7"},
                                  {"mps2-an505", Kind::semihosted, "cortex-m33"},
                                  {"mps3-an547", Kind::semihosted, "cortex-m55"},
                                  {"aarch64", Kind::linux_program, "aarch64", "qemu-aarch64"},
                                  {"armhf", Kind::linux_program, "armhf", "qemu-arm"}};

/// Any other name is taken for a machine of QEMU's, whose first UART carries the frames.
Board board_named(std::string_view name) {
  const auto* found = std::ranges::find(known_boards, name, &Board::name);
  return found != std::end(known_boards) ? *found : Board{name, Kind::uart};
}

std::vector<std::string> command_line(const Board& board, const std::string& image) {
  const std::string emulator(board.emulator);
  if (board.kind == Kind::linux_program) return {emulator, image};
  std::vector<std::string> words{emulator,   "-machine", std::string(board.name),
                                 "-display", "none",     "-nodefaults",
                                 "-kernel",  image,      "-icount"};
  words.push_back(fmt::format("shift={}", instruction_shift));
  if (board.kind == Kind::uart) {
    // The multiplexer's buffer makes the UART three times as fast. No byte is its escape, 256.
    words.insert(words.end(),
                 {"-chardev", "stdio,id=line,mux=on", "-echr", "256", "-serial", "chardev:line"});
  } else {
    words.insert(words.end(), {"-semihosting-config", "enable=on,target=native"});
  }
  return words;
}

}  // namespace

std::string find_image(const std::string& board) {
  const fs::path program = fs::read_symlink("/proc/self/exe").parent_path();
  const fs::path built = program / "firmware";
  const fs::path installed = program.parent_path() / "share/qcortex/firmware";
  for (const fs::path& folder : {built, installed}) {
    if (const fs::path image = folder / (board + ".elf"); fs::exists(image)) return image;
  }
  if (std::ranges::count(known_boards, board, &Board::name) == 0) {
    std::string names;
    for (const Board& known : known_boards) names += fmt::format(" {}", known.name);
    fail("unknown board '{}'; the boards are:{}", board, names);
  }
  fail("no firmware image {}.elf in {} or {}; build it with ./run firmware {}", board,
       built.string(), installed.string(), board_named(board).preset);
}

std::unique_ptr<Connection> start_emulator(const std::string& board, const std::string& image) {
  if (!fs::is_regular_file(image)) fail("no firmware image {}", image);
  const Board known = board_named(board);
  try {
    return start_program("the emulated " + board, command_line(known, fs::absolute(image)));
  } catch (const std::system_error&) {
    fail("the emulator {} is not on the PATH; install Debian's {}", known.emulator,
         known.kind == Kind::linux_program ? "qemu-user" : "qemu-system-arm");
  }
}

}  // namespace qcortex::host
