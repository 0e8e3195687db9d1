#pragma once

// What the frames carry. Each struct is its own wire format: little-endian, without padding.

#include <array>
#include <cstddef>
#include <cstdint>

namespace qcortex::firmware {

inline constexpr std::uint16_t protocol_version = 1;
inline constexpr std::size_t largest_payload = 16384;
inline constexpr std::uint32_t largest_fifo = 65536;

/// Text, filled up with zeros.
using Name = std::array<char, 16>;

constexpr Name name_from(const char* text) {
  Name name{};
  for (std::size_t i = 0; i < name.size() && text[i] != 0; ++i) name[i] = text[i];
  return name;
}

struct Greeting {
  std::uint16_t version;
  std::uint16_t payload;   ///< the most that a frame from the host may carry
  std::uint32_t clock_hz;  ///< of the stopwatch; 0 if there is none
  Name board;
  std::uint32_t
      backlog;  ///< bytes of the line that it keeps while busy; 0 if the greeting ends before
};

enum class Cause : std::uint32_t {
  restarted,  ///< since the session was opened
  bad_request,
  newer_checkpoint,
  no_engine,
  no_kernel,
  too_large,  ///< for the RAM
  flash_too_small,
  flash_failed,
  nothing_stored,
  other_settings_stored
};

struct Refusal {
  Cause cause;
  std::uint32_t needed = 0;  ///< bytes, where something did not fit
  std::uint32_t available = 0;
};

enum class Request : std::uint8_t { start = 1, patches, drain, store, fetch, track, filters };

/// Where the learner's first state comes from.
enum class Origin : std::uint8_t { seed, host, flash };

/// What happens to a patch that meets a full FIFO.
enum class Overflow : std::uint8_t { drop_newest, drop_oldest, wait };

/// What the sensor model takes for the time that work needs.
enum class Clock : std::uint8_t { stopwatch, multiply_accumulates };

inline constexpr int period_fraction = 16;

struct Setup {
  std::uint64_t period;  ///< between patches, in the clock's ticks; 0 for a sender that can wait
  Name kernel;           ///< empty for the fastest
  std::uint32_t store_every;  ///< updates between checkpoints in flash; 0 for none
  std::uint32_t fifo;         ///< in patches; 0 lets the device choose
  std::uint32_t raw_inputs;   ///< 0 if patches arrive white
  Origin origin;
  Overflow overflow;
  Clock clock;
  std::uint8_t fine;  ///< 1 if the whitener has its second matrix
};

/// What the device has counted since `start`.
struct Report {
  std::uint64_t offered;
  std::uint64_t dropped;
  std::uint64_t overflows;  ///< patches that met a full FIFO
  std::uint64_t saturated_inputs;
  std::uint64_t work_ticks;     ///< of the stopwatch: whitening, admitting and learning
  std::uint64_t longest_stall;  ///< in the clock's ticks, in which the learner took no patch
  std::uint32_t fifo;
  std::uint32_t high_water;
  std::uint32_t stored;  ///< checkpoints written to flash
  std::uint32_t learner_bytes;
  std::uint32_t buffer_bytes;  ///< the FIFO, the frames and the whitener
  std::uint32_t stack_bytes;   ///< the most that was used; 0 if unknown
  Name kernel;
};

/// What the device has measured since `track`. Times are in ticks of the stopwatch.
struct TrackingReport {
  std::uint64_t samples;
  std::uint64_t work_ticks;  ///< separating and learning
  std::uint64_t longest_separating;
  std::uint64_t longest_cleaning;  ///< of one source
  std::uint64_t longest_learning;
  std::uint32_t tracker_bytes;
  std::uint32_t stack_bytes;
  Name kernel;
};

}  // namespace qcortex::firmware
