#include "host_tools/support/feedback.hpp"

#include <utility>

namespace qcortex::host {
namespace {

thread_local const Callbacks* innermost = nullptr;

}  // namespace

CallbackScope::CallbackScope(const Callbacks& callbacks)
    : outer_(std::exchange(innermost, &callbacks)) {}

CallbackScope::~CallbackScope() { innermost = outer_; }

const Callbacks& CallbackScope::current() {
  static const Callbacks silent;
  return innermost != nullptr ? *innermost : silent;
}

void note(std::string_view message) {
  if (const auto& callback = CallbackScope::current().note) callback(message);
}

bool interrupted() {
  const auto& callback = CallbackScope::current().should_stop;
  return callback && callback();
}

Progress::Progress(std::string task, std::uint64_t total)
    : callbacks_(CallbackScope::current()),
      task_(std::move(task)),
      report_{task_, 0, total, 0, false} {}

Progress::~Progress() {
  report_.ended = true;
  if (report_.seconds > 0) callbacks_.progress(report_);
}

void Progress::show(std::uint64_t done) {
  report_.done = done;
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start_;
  if (!callbacks_.progress || taken.count() < report_.seconds + 0.1) return;
  report_.seconds = taken.count();
  callbacks_.progress(report_);
}

}  // namespace qcortex::host
