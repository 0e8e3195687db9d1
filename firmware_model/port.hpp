#pragma once

#include <cstddef>
#include <cstdint>

#include "firmware_model/protocol/frame.hpp"

namespace qcortex::firmware {

/// Two slots of memory that outlast the power. Each is erased alone.
class Flash {
 public:
  /// Mapped for reading, and aligned to a word. `slot` is 0 or 1.
  virtual Bytes contents(int slot) const = 0;
  virtual void erase(int slot) = 0;
  /// Each word is written at most once after an erase. The caller reads it back.
  virtual void write(int slot, std::size_t offset, std::uint32_t word) = 0;

 protected:
  ~Flash() = default;
};

/// All that the firmware needs of a board. Only the name and the line are required.
class Port : public Line {
 public:
  virtual const char* name() const = 0;

  /// How many bytes the line keeps while nothing calls `receive`. The host sends that far ahead.
  virtual std::uint32_t backlog() const { return 0; }

  /// The rate of the stopwatch, which counts processor cycles. 0 if there is none.
  virtual std::uint32_t clock_hz() const { return 0; }
  virtual void start_stopwatch() {}
  /// The ticks since `start_stopwatch`.
  virtual std::uint64_t stop_stopwatch() { return 0; }

  virtual Flash* flash() { return nullptr; }
  /// The most bytes of stack that were ever in use, or 0 if that is unknown.
  virtual std::uint32_t stack_used() const { return 0; }

 protected:
  ~Port() = default;
};

}  // namespace qcortex::firmware
