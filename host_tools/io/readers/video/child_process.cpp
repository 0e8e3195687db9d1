#include "host_tools/io/readers/video/child_process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <system_error>

namespace qcortex::host {

ChildProcess::ChildProcess(std::vector<std::string> words)
    : errors_(fdopen(memfd_create("errors", MFD_CLOEXEC), "r")) {
  std::array<int, 2> ends{};
  if (!errors_ || pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw std::system_error(errno, std::generic_category());
  }
  output_.reset(fdopen(ends[0], "r"));

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(errors_.get()), STDERR_FILENO);
  // In a group of its own it does not get Ctrl-C, which must leave us time to save.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
  const int cause =
      posix_spawnp(&id_, arguments[0], &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (cause != 0) throw std::system_error(cause, std::generic_category());
}

ChildProcess::~ChildProcess() {
  if (id_ != 0) kill(id_, SIGKILL);
  finish();
}

bool ChildProcess::finish() {
  while (id_ != 0 && waitpid(id_, &status_, 0) < 0 && errno == EINTR) {
  }
  id_ = 0;
  return status_ == 0;
}

std::string ChildProcess::complaint() const {
  std::array<char, 512> start{};
  if (pread(fileno(errors_.get()), start.data(), start.size() - 1, 0) <= 0) return {};
  const std::string_view text = start.data();
  return std::string(text.substr(0, text.find('\n')));
}

}  // namespace qcortex::host
