#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace qcortex {

static_assert(std::endian::native == std::endian::little, "checkpoints are little-endian");

/// docs/formats.md gives the bytes of each version.
inline constexpr std::uint32_t checkpoint_version = 3;

/// Bytes on their way out of or into a learner. One list of fields serves both directions, and
/// nothing is buffered, so a device needs no second copy of its state.
class Archive {
 public:
  /// A saving archive reads `data`, and a loading one fills it. False if that failed.
  virtual bool transfer(void* data, std::size_t size) = 0;

  template <class... Fields>
  bool fields(Fields&... field) {
    static_assert((std::has_unique_object_representations_v<Fields> && ...), "padding");
    // A loop takes less flash than a call for each field.
    void* const places[] = {&field...};
    static constexpr std::uint8_t sizes[] = {sizeof field...};
    for (std::size_t i = 0; i < sizeof...(field); ++i) {
      if (!transfer(places[i], sizes[i])) return false;
    }
    return true;
  }

  template <class Value>
  bool row(Value* values, int count) {
    return transfer(values, count * sizeof(Value));
  }

  bool flag(bool& value) {
    std::uint8_t byte = value ? 1 : 0;
    const bool done = fields(byte);
    value = byte != 0;
    return done;
  }

  /// Of the checkpoint. Loading its settings sets it.
  std::uint32_t version = checkpoint_version;

 protected:
  ~Archive() = default;
};

}  // namespace qcortex
