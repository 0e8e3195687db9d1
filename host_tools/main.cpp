#include "host_tools/cli/program.hpp"
#include "host_tools/commands/commands.hpp"

int main(int argc, char** argv) {
  using namespace qcortex::host;
  const std::vector<Command> commands{
      demo_command(),    whiten_command(), stream_command(), learn_command(), encode_command(),
      compare_command(), sweep_command(),  golden_command(), paper_command(), export_command()};
  return run_program(commands, {argv + 1, argv + argc});
}
