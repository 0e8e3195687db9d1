#include "host_tools/support/child_process.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <system_error>

#if __has_include(<boost/process/v1.hpp>)
#include <boost/process/v1.hpp>
#include <boost/process/v1/extend.hpp>
namespace process = boost::process::v1;
#else
#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/extend.hpp>
#include <boost/process/posix.hpp>
#include <boost/process/search_path.hpp>
namespace process = boost::process;
#endif

namespace qcortex::host {

struct ChildProcess::Child : process::child {
  using child::child;
};

ChildProcess::ChildProcess(const std::vector<std::string>& words, int line)
    : errors_(fdopen(memfd_create("errors", MFD_CLOEXEC), "r")) {
  const std::string& name = words.front();
  const std::string program =
      name.find('/') == std::string::npos ? process::search_path(name).string() : name;
  if (program.empty()) throw std::system_error(ENOENT, std::generic_category());

  std::array<int, 2> ends{};
  if (!errors_ || pipe2(ends.data(), O_CLOEXEC) != 0)
    throw std::system_error(errno, std::generic_category());
  output_.reset(fdopen(ends[0], "r"));
  const std::unique_ptr<std::FILE, Close> far_end(fdopen(ends[1], "w"));

  const auto in_child = [line](auto& /*executor*/) {
    setpgid(0, 0);
    if (line >= 0) prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(line >= 0 ? line : open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  };
  child_ = std::make_unique<Child>(
      process::exe = program, process::args = std::vector(words.begin() + 1, words.end()),
      process::posix::fd.bind(STDOUT_FILENO, line >= 0 ? line : ends[1]),
      process::posix::fd.bind(STDERR_FILENO, fileno(errors_.get())),
      process::extend::on_exec_setup = in_child);
}

ChildProcess::~ChildProcess() {
  std::error_code ignored;
  if (child_->running(ignored)) kill(child_->id(), SIGKILL);
  child_->wait(ignored);
}

bool ChildProcess::finish() {
  while (std::fgetc(output()) != EOF) {
  }
  child_->wait();
  return child_->native_exit_code() == 0;
}

std::string ChildProcess::complaint() const {
  std::string text(600, '\0');
  text.resize(std::max<ssize_t>(pread(fileno(errors_.get()), text.data(), text.size(), 0), 0));
  text.erase(text.find_last_not_of('\n') + 1);
  return text;
}

}  // namespace qcortex::host
