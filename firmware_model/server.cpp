#include "firmware_model/server.hpp"

#include <algorithm>
#include <cstdint>

#include "firmware_model/link.hpp"
#include "firmware_model/session.hpp"

namespace qcortex::firmware {

void serve(Port& port, std::span<std::byte> memory, EngineChoice choose,
           decltype(&serve_tracker) tracking) {
  // Long frames save round trips, but the learner needs the memory more, and several of them should
  // fit in a backlog.
  const std::size_t wanted = port.backlog() != 0 ? port.backlog() / 4 : memory.size() / 96;
  const std::size_t frames = std::clamp<std::size_t>(wanted, 384, 4 * largest_payload) / 8 * 8;
  Link link(port, {reinterpret_cast<std::uint8_t*>(memory.data()), frames});
  while (link.await_session()) {
    Request first{};
    if (!link.in().fields(first)) continue;
    if (first == Request::start) Session(port, link, memory, frames, choose).run();
    if (first == Request::track) {
      tracking != nullptr ? tracking(port, link, memory.subspan(frames))
                          : link.refuse({Cause::no_engine});
    }
    link.refuse({Cause::bad_request});  // unless it has ended for another cause
  }
}

}  // namespace qcortex::firmware
