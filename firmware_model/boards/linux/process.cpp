#include "firmware_model/boards/linux/process.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <memory>
#include <vector>

#include "firmware_model/server.hpp"

namespace qcortex::board {
namespace {

class FilePort final : public firmware::Port {
 public:
  FilePort(const char* name, int input, int output) : name_(name), input_(input), output_(output) {}

  const char* name() const override { return name_; }

  /// The firmware listens after each frame, so that is when the frame is written, whole.
  void send(firmware::Bytes bytes) override {
    unsent_.insert(unsent_.end(), bytes.begin(), bytes.end());
  }

  firmware::Bytes receive() override {
    while (!unsent_.empty()) {
      const ssize_t sent = TEMP_FAILURE_RETRY(write(output_, unsent_.data(), unsent_.size()));
      if (sent <= 0) return {};
      unsent_.erase(unsent_.begin(), unsent_.begin() + sent);
    }
    const ssize_t size = TEMP_FAILURE_RETRY(read(input_, buffer_, sizeof buffer_));
    return {buffer_, static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
  }

 private:
  const char* name_;
  int input_;
  int output_;
  std::vector<std::uint8_t> unsent_;
  std::uint8_t buffer_[1 << 15]{};
};

}  // namespace

void serve_files(const char* name, int input, int output) {
  constexpr std::size_t size = 256 << 20;  // pages cost nothing until they are used
  const auto memory = std::make_unique_for_overwrite<std::byte[]>(size);
  FilePort port(name, input, output);
  firmware::serve(port, {memory.get(), size}, engine_for);
}

}  // namespace qcortex::board
