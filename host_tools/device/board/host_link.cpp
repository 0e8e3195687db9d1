#include "host_tools/device/board/host_link.hpp"

#include <algorithm>
#include <utility>

#include "host_tools/support/error.hpp"
#include "host_tools/support/quoting.hpp"

namespace qcortex::host {
namespace {

using namespace std::chrono_literals;
using firmware::Cause;
using firmware::FrameKind;
using Outcome = firmware::FrameReader::Outcome;

/// What the device did, for a sentence that begins with its name.
std::string explain(const firmware::Refusal& refusal) {
  switch (refusal.cause) {
    case Cause::restarted:
      return "restarted, and lost what it had learned since its last checkpoint";
    case Cause::newer_checkpoint:
      return "has older firmware than this program; flash a new image";
    case Cause::no_engine:
      return "has an image without the engine for these settings; use its full image";
    case Cause::no_kernel:
      return "has no kernel of that name";
    case Cause::too_large:
      return fmt::format(
          "has too little RAM: the network is too large, and needs {} bytes with its FIFO, where "
          "{} are free; use fewer inputs or neurons, or a larger board",
          refusal.needed, refusal.available);
    case Cause::flash_too_small:
      return fmt::format("has flash slots of {} bytes, and a checkpoint needs {}",
                         refusal.available, refusal.needed);
    case Cause::flash_failed:
      return "could not write a checkpoint to its flash";
    case Cause::nothing_stored:
      return "has no checkpoint in its flash";
    case Cause::other_settings_stored:
      return "has a checkpoint with other settings in its flash; give the options that made it";
    default:
      return "did not understand this program; flash an image of the same release";
  }
}

template <class Value>
Value payload_as(firmware::Bytes payload) {
  Value value{};
  std::copy_n(payload.begin(), std::min(payload.size(), sizeof value),
              reinterpret_cast<std::uint8_t*>(&value));
  return value;
}

/// Well under half of the sequence numbers, so that a late answer cannot pass for a new one.
constexpr std::size_t most_pending = 64;
/// Requests for frames of a reply that wait at once.
constexpr std::size_t asked_ahead = 32;

struct Recorder final : firmware::Line {
  void send(firmware::Bytes part) override { bytes.insert(bytes.end(), part.begin(), part.end()); }
  firmware::Bytes receive() override { return {}; }

  std::vector<std::uint8_t> bytes;
};

}  // namespace

std::string text_of(const firmware::Name& name) {
  return printable({name.begin(), std::ranges::find(name, 0)});
}

HostLink::HostLink(std::unique_ptr<Connection> connection, Seconds timeout)
    : connection_(std::move(connection)),
      timeout_(std::chrono::ceil<Connection::Clock::duration>(timeout)),
      buffer_(firmware::largest_payload + firmware::frame_overhead),
      reader_(*connection_, buffer_) {
  queue(FrameKind::open);
  flush();
  greeting_ = payload_as<firmware::Greeting>(std::exchange(unread_, {}));
  if (greeting_.version != firmware::protocol_version || greeting_.payload == 0) {
    fail("{} speaks protocol {}, and this program {}; flash an image of the same release", name(),
         greeting_.version, firmware::protocol_version);
  }
  // An emulator has no latency to hide, and would count the receive interrupts as learning.
  if (connection_->crossing_time(1) > 0s) backlog_ = greeting_.backlog;
  retransmissions_ = 0;  // a board that is still starting is no fault of the line
}

void HostLink::write(const void* data, std::size_t size) {
  for (firmware::Bytes left(static_cast<const std::uint8_t*>(data), size); !left.empty();) {
    const auto part = left.first(std::min(left.size(), greeting_.payload - unsent_.size()));
    unsent_.insert(unsent_.end(), part.begin(), part.end());
    left = left.subspan(part.size());
    if (unsent_.size() == greeting_.payload) send();
  }
}

void HostLink::flush() {
  send();
  while (!pending_.empty()) await_oldest();
}

void HostLink::read(void* data, std::size_t size) {
  flush();
  while (unread_.size() < size) {
    const std::size_t before = unread_.size();
    queue(FrameKind::data);
    flush();
    if (unread_.size() == before) fail("{} sent a reply that was cut short", name());
  }
  const auto end = unread_.begin() + static_cast<std::ptrdiff_t>(size);
  std::copy(unread_.begin(), end, static_cast<std::uint8_t*>(data));
  unread_.erase(unread_.begin(), end);
}

bool HostLink::read_quickly(void* data, std::size_t size) {
  flush();
  missed_answer_ = false;
  // Past the end of a reply, the answers are empty.
  for (bool more = true; more && unread_.size() < size;) {
    const std::size_t before = unread_.size();
    while (pending_.size() < (backlog_ != 0 ? asked_ahead : 1)) queue(FrameKind::data);
    await_oldest();
    more = unread_.size() != before;
  }
  flush();
  if (missed_answer_ && unread_.size() < size) {
    unread_.clear();
    return false;
  }
  read(data, size);
  return true;
}

void HostLink::queue(FrameKind kind) {
  Recorder frame;
  firmware::send_frame(frame, {kind, ++sequence_, unsent_});
  unsent_.clear();
  ++frames_;
  pending_.push_back({std::move(frame.bytes), sequence_});
}

void HostLink::send() {
  if (unsent_.empty()) return;
  queue(FrameKind::data);
  for (transmit(); on_line_ < pending_.size(); transmit()) await_oldest();
}

void HostLink::transmit() {
  std::size_t behind = 0;
  for (std::size_t i = 0; i < std::min(pending_.size(), most_pending); ++i) {
    behind += i > 0 ? pending_[i].bytes.size() : 0;
    if (behind > backlog_) break;
    if (i < on_line_) continue;
    connection_->send(pending_[i].bytes);
    ++on_line_;
  }
  connection_->push();
}

void HostLink::await_oldest() {
  const auto now = Connection::Clock::now;
  // Either direction may carry a full frame, and each of its bytes may be escaped.
  const auto crossing = connection_->crossing_time(2 * (greeting_.payload + 64) + backlog_);
  const auto give_up = now() + crossing + timeout_;
  auto patience = crossing + std::min<Connection::Clock::duration>(1s, timeout_ / 8);
  for (transmit();; ++retransmissions_) {
    const auto deadline = std::min(now() + patience, give_up);
    connection_->set_deadline(deadline);
    if (take_answer()) return;
    if (now() >= give_up) {
      fail("{} {} for {:g} s (`timeout`){}", name(),
           opening() ? "did not answer" : "stopped answering: nothing sound came",
           Seconds(timeout_).count(), opening() ? "; check its image, wiring and `baud`" : "");
    }
    if (now() >= deadline) {
      patience += patience / 2;  // it may only be busy
      if (opening()) connection_->try_next_rate();
    }
    // The device passes over whatever followed a lost frame.
    connection_->send(pending_.front().bytes);
    on_line_ = 1;
  }
}

bool HostLink::take_answer() {
  for (;;) {
    const Outcome outcome = reader_.next();
    if (outcome == Outcome::damaged && on_line_ > 1) continue;  // the next answer will do
    if (outcome != Outcome::sound) return false;
    const firmware::Frame frame = reader_.frame();
    // An answer vouches for the frames before its own.
    const std::uint8_t skipped = frame.sequence - pending_.front().sequence;
    if (frame.kind == (opening() ? FrameKind::opened : FrameKind::ready) &&
        skipped < pending_.size()) {
      unread_.insert(unread_.end(), frame.payload.begin(), frame.payload.end());
      missed_answer_ = missed_answer_ || skipped > 0;
      pending_.erase(pending_.begin(), pending_.begin() + skipped + 1);
      on_line_ -= std::min<std::size_t>(on_line_, skipped + 1);
      return true;
    }
    if (frame.kind == FrameKind::again) return false;
    if (frame.kind == FrameKind::closed) {
      if (opening()) return false;  // it has just started, and now listens
      fail("{} {}", name(), explain(payload_as<firmware::Refusal>(frame.payload)));
    }
    // Anything else answers a repeat of an earlier frame.
  }
}

}  // namespace qcortex::host
