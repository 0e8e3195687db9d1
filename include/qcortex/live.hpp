#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "qcortex/archive.hpp"
#include "qcortex/checkpoint.hpp"
#include "qcortex/live.h"

namespace qcortex {

/// Everything that decides a tracker's result, apart from the stream.
struct LiveSettings {
  std::uint16_t channels;
  std::uint16_t neurons;  ///< fewer than the channels only after `Tracker::adopt`
  std::uint32_t memory;   ///< the most samples that the filters rest on; 0 leaves it to the rule

  friend constexpr bool operator==(LiveSettings, LiveSettings) = default;
};

/// Null if a tracker can run `settings`, else the reason why not.
const char* find_fault(LiveSettings settings);

/// The samples between two updates.
constexpr int live_window(int neurons) { return QCORTEX_LIVE_WINDOW(neurons); }

/// Filters to start from, in the formats of docs/live-arithmetic.md.
struct LiveStart {
  static constexpr int weight_fraction = 30;
  static constexpr int pattern_fraction = 14;
  static constexpr std::int32_t limit = (1 << 30) - 1;  ///< of both
  /// A channel is taken in units of 2^exponent counts, in which its peaks have this many bits.
  static constexpr int peak_bits = 13;
  static constexpr int least_exponent = -3;
  static constexpr int most_exponent = 18;

  const std::int32_t* offsets;    ///< for each channel, in counts
  const std::int32_t* exponents;  ///< for each channel
  const std::int32_t* weights;    ///< neurons x channels
  const std::int32_t* patterns;   ///< neurons x channels
};

/// Neurons that centre, whiten and separate raw samples, and follow them as they change. They live
/// in memory that the caller provides.
class Tracker {
 public:
  virtual LiveSettings settings() const = 0;

  /// Takes samples x channels raw values. The result does not depend on how the stream is cut.
  virtual void present(const std::int32_t* samples, std::size_t count) = 0;

  /// The latest filters. An interrupt may call this during `present`: what it gets stays as it is
  /// until the end of the window after the present one.
  virtual const qcortex_live_filters& filters() const = 0;

  virtual qcortex_live_report report() const = 0;
  virtual qcortex_channel_state channel(int index) const = 0;

  /// Before the first sample, takes the filters of a model in place of none.
  virtual void adopt(const LiveStart& start) = 0;

  /// Saves or loads the state, for the functions below. False if the archive failed, or gave a
  /// state that the rule cannot reach: make a new tracker then.
  virtual bool transfer(Archive& archive) = 0;

 protected:
  ~Tracker() = default;
};

/// The live rule, compiled for one instruction set.
struct LiveEngine {
  const char* kernel;
  /// The bytes that `create` needs, at any alignment. `settings` must be sound.
  std::size_t (*memory)(LiveSettings settings);
  /// Null if the settings are unsound or the memory is too small.
  Tracker* (*create)(LiveSettings settings, std::span<std::byte> memory);
  /// `qcortex_apply` for `count` samples, as a loop that a host's vectors can take.
  void (*apply)(const qcortex_matrix& matrix, const std::int32_t* in, std::size_t count,
                std::int32_t* out);
};

/// `kernel` counts as in engine.hpp.
LiveEngine live_engine(int kernel = 0);

/// A tracker's checkpoint is loaded in two steps, as a learner's is.
inline constexpr std::uint32_t live_checkpoint_version = 1;

bool save_checkpoint(Tracker& tracker, Archive& out);
std::size_t checkpoint_size(Tracker& tracker);
CheckpointStatus load_settings(Archive& in, LiveSettings& settings);
CheckpointStatus load_state(Archive& in, Tracker& tracker);

}  // namespace qcortex
