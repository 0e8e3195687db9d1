#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "firmware_model/intake.hpp"
#include "firmware_model/link.hpp"
#include "firmware_model/server.hpp"
#include "qcortex/checkpoint.hpp"
#include "qcortex/whitener.hpp"

namespace qcortex::firmware {

/// One learner, and the host's requests to it. Each step returns false to end the session.
class Session {
 public:
  /// The first `taken` bytes of `memory` are not the session's.
  Session(Port& port, Link& link, std::span<std::byte> memory, std::size_t taken,
          EngineChoice choose)
      : port_(port), link_(link), memory_(memory), used_(taken), choose_(choose) {}

  /// From just after Request::start.
  void run();

 private:
  bool obey(Request request);
  bool start();
  bool find_engine(const Settings& settings);
  bool lay_out(const Settings& settings);
  bool load_whitener();
  bool recover();
  bool take_patches();
  bool take_patch();
  bool store();
  bool fetch();

  bool refuse(Cause cause, std::size_t needed = 0, std::size_t available = 0);
  bool accept(CheckpointStatus status);

  template <class Value>
  Value* take(std::size_t count);
  /// Takes memory, and fills it from the host. Null if the session has ended.
  template <class Value>
  const Value* receive(std::size_t count);

  Port& port_;
  Link& link_;
  std::span<std::byte> memory_;
  std::size_t used_;
  EngineChoice choose_;
  Setup setup_{};
  Engine engine_{};
  Learner* learner_ = nullptr;
  Whitener whitener_{};
  std::int16_t* raw_ = nullptr;  ///< null if patches arrive white
  std::optional<Intake> intake_;
  std::uint32_t learner_bytes_ = 0;
  std::uint32_t stored_ = 0;
  std::uint64_t updates_when_stored_ = 0;
};

}  // namespace qcortex::firmware
