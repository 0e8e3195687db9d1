#include "host_tools/device/board/connection.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <thread>

#include "firmware_model/boards/linux/process.hpp"
#include "host_tools/support/child_process.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

using namespace std::chrono_literals;

class Serial final : public Connection {
 public:
  Serial(const std::string& device, std::vector<int> rates)
      : Connection("the board on " + device), device_(device), rates_(std::move(rates)) {
    file_ = open(device.c_str(), O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    require(file_ >= 0);
    if (tcgetattr(file_, &mode_) != 0) fail("{} is not a serial device", device);
    if (flock(file_, LOCK_EX | LOCK_NB) != 0) fail("{} is in use by another program", device);
    cfmakeraw(&mode_);
    mode_.c_cflag = (mode_.c_cflag | CLOCAL | CREAD) & ~(CSTOPB | CRTSCTS);
    mode_.c_iflag &= ~IXOFF;
    set_rate(rates_.front());
  }

  void try_next_rate() override {
    if (rates_.size() == 1) return;
    std::rotate(rates_.begin(), rates_.begin() + 1, rates_.end());
    set_rate(rates_.front());
  }

 private:
  void require(bool done) const {
    if (!done) fail("cannot open {}: {}", device_, std::strerror(errno));
  }

  void set_rate(int baud) {
    if (cfsetspeed(&mode_, baud) != 0) fail("`baud` {} is not a standard rate", baud);
    require(tcsetattr(file_, TCSANOW, &mode_) == 0 && tcflush(file_, TCIOFLUSH) == 0);
    byte_time_ = Clock::duration(10s) / baud;
  }

  std::string device_;
  std::vector<int> rates_;
  termios mode_{};
};

class Program final : public Connection {
 public:
  Program(std::string name, const std::vector<std::string>& words) : Connection(std::move(name)) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> far_end(fdopen(make_pair(), "r"),
                                                                  std::fclose);
    process_.emplace(words, fileno(far_end.get()));
  }

 private:
  std::string last_words() override {
    const std::string log = process_->complaint();
    return log.empty() ? log : "\n" + log;
  }

  std::optional<ChildProcess> process_;
};

class LocalFirmware final : public Connection {
 public:
  LocalFirmware()
      : Connection("the device model"), thread_([end = make_pair()] {
          board::serve_files("host", end, end);
          close(end);
        }) {}

  ~LocalFirmware() override {
    shutdown(file_, SHUT_WR);
    thread_.join();
  }

 private:
  std::thread thread_;
};

}  // namespace

Connection::~Connection() {
  if (file_ >= 0) close(file_);
}

int Connection::make_pair() {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
    fail("cannot connect to {}: {}", name_, std::strerror(errno));
  }
  file_ = ends[0];
  fcntl(file_, F_SETFL, O_NONBLOCK);
  return ends[1];
}

void Connection::send(firmware::Bytes bytes) {
  unsent_.insert(unsent_.end(), bytes.begin(), bytes.end());
}

void Connection::push() {
  if (unsent_.empty()) return;
  const std::size_t sent = moved(write(file_, unsent_.data(), unsent_.size()));
  unsent_.erase(unsent_.begin(), unsent_.begin() + static_cast<std::ptrdiff_t>(sent));
}

firmware::Bytes Connection::receive() {
  for (;;) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline_ - Clock::now());
    if (left <= 0ms) return {};
    pollfd watch{file_, static_cast<short>(unsent_.empty() ? POLLIN : POLLIN | POLLOUT), 0};
    if (poll(&watch, 1, static_cast<int>(left.count())) <= 0) continue;
    if (watch.revents == POLLOUT) {
      push();
    } else if (const std::size_t size = moved(read(file_, received_.data(), received_.size()))) {
      return {received_.data(), size};
    }
  }
}

std::size_t Connection::moved(std::ptrdiff_t result) {
  if (result > 0) return result;
  if (result < 0 && (errno == EAGAIN || errno == EINTR)) return 0;
  fail("{} stopped answering: the line was closed{}", name_, last_words());
}

std::unique_ptr<Connection> open_serial(const std::string& device, std::optional<int> baud) {
  return std::make_unique<Serial>(device,
                                  baud ? std::vector{*baud} : std::vector{921'600, 115'200});
}

std::unique_ptr<Connection> start_program(std::string name, const std::vector<std::string>& words) {
  return std::make_unique<Program>(std::move(name), words);
}

std::unique_ptr<Connection> start_local_firmware() { return std::make_unique<LocalFirmware>(); }

}  // namespace qcortex::host
