#include "host_tools/device/board/host_link.hpp"

#include <algorithm>
#include <utility>

#include "host_tools/support/error.hpp"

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

}  // namespace

HostLink::HostLink(std::unique_ptr<Connection> connection, Seconds timeout)
    : connection_(std::move(connection)),
      timeout_(std::chrono::ceil<Connection::Clock::duration>(timeout)),
      buffer_(firmware::largest_payload + firmware::frame_overhead),
      reader_(*connection_, buffer_) {
  exchange(FrameKind::open);
  greeting_ = payload_as<firmware::Greeting>(std::exchange(unread_, {}));
  if (greeting_.version != firmware::protocol_version || greeting_.payload == 0) {
    fail("{} speaks protocol {}, and this program {}; flash an image of the same release", name(),
         greeting_.version, firmware::protocol_version);
  }
  retransmissions_ = 0;  // a board that is still starting is no fault of the line
}

void HostLink::write(const void* data, std::size_t size) {
  for (firmware::Bytes left(static_cast<const std::uint8_t*>(data), size); !left.empty();) {
    const auto part = left.first(std::min(left.size(), greeting_.payload - unsent_.size()));
    unsent_.insert(unsent_.end(), part.begin(), part.end());
    left = left.subspan(part.size());
    if (unsent_.size() == greeting_.payload) flush();
  }
}

void HostLink::flush() {
  if (!unsent_.empty()) exchange(FrameKind::data);
}

void HostLink::read(void* data, std::size_t size) {
  for (auto* next = static_cast<std::uint8_t*>(data); size > 0;) {
    if (unread_.empty()) exchange(FrameKind::data);
    if (unread_.empty()) fail("{} sent a reply that was cut short", name());
    const std::size_t part = std::min(size, unread_.size());
    next = std::copy_n(unread_.begin(), part, next);
    unread_ = unread_.subspan(part);
    size -= part;
  }
}

void HostLink::exchange(FrameKind kind) {
  const bool opening = kind == FrameKind::open;
  const auto now = Connection::Clock::now;
  // Either direction may carry a full frame, and each of its bytes may be escaped.
  const auto crossing = connection_->crossing_time(2 * (greeting_.payload + 64));
  const auto give_up = now() + crossing + timeout_;
  auto patience = crossing + std::min<Connection::Clock::duration>(1s, timeout_ / 8);
  ++sequence_;
  ++frames_;
  for (;; ++retransmissions_) {
    firmware::send_frame(*connection_, {kind, sequence_, unsent_});
    const auto deadline = std::min(now() + patience, give_up);
    connection_->set_deadline(deadline);
    if (await(opening ? FrameKind::opened : FrameKind::ready)) break;
    if (now() >= give_up) {
      fail("{} {} for {:g} s (`timeout`){}", name(),
           opening ? "did not answer" : "stopped answering: nothing sound came",
           Seconds(timeout_).count(), opening ? "; check its image, wiring and `baud`" : "");
    }
    if (now() >= deadline) patience += patience / 2;  // it may only be busy
  }
  unsent_.clear();
}

bool HostLink::await(FrameKind answer) {
  while (reader_.next() == Outcome::sound) {
    const firmware::Frame frame = reader_.frame();
    if (frame.kind == answer && frame.sequence == sequence_) {
      unread_ = frame.payload;
      return true;
    }
    if (frame.kind == FrameKind::again) return false;
    if (frame.kind == FrameKind::closed) {
      if (answer == FrameKind::opened) return false;  // it has just started, and now listens
      fail("{} {}", name(), explain(payload_as<firmware::Refusal>(frame.payload)));
    }
    // Anything else answers a repeat of an earlier frame.
  }
  return false;
}

}  // namespace qcortex::host
