#include "firmware_model/flash_slots.hpp"

#include <cstdint>

#include "qcortex/checkpoint.hpp"
#include "qcortex/crc.hpp"

namespace qcortex::firmware {
namespace {

constexpr std::size_t word_size = sizeof(std::uint32_t);

/// A slot holds this, the checkpoint, zeros up to a whole word, and the CRC of all before it.
struct Header {
  std::uint32_t generation;
  std::uint32_t size;
};

constexpr std::size_t crc_offset(std::size_t size) {
  return sizeof(Header) + (size + word_size - 1) / word_size * word_size;
}

struct Record {
  int slot = 1;
  std::uint32_t generation = 0;  ///< from 1; flash wears out long before it could wrap
  Bytes checkpoint;
};

Record newest(const Flash& flash) {
  Record best;
  for (const int slot : {0, 1}) {
    const Bytes bytes = flash.contents(slot);
    Header header{};
    __builtin_memcpy(&header, bytes.data(), sizeof header);
    if (header.size > bytes.size() - sizeof header - word_size) continue;
    std::uint32_t crc = 0;
    __builtin_memcpy(&crc, &bytes[crc_offset(header.size)], sizeof crc);
    if (header.generation > best.generation &&
        crc == crc32(bytes.data(), crc_offset(header.size))) {
      best = {slot, header.generation, bytes.subspan(sizeof header, header.size)};
    }
  }
  return best;
}

class SlotWriter final : public Archive {
 public:
  SlotWriter(Flash& flash, int slot) : flash_(flash), slot_(slot) {}

  bool transfer(void* data, std::size_t size) override {
    crc_ = crc32(data, size, crc_);
    for (const std::uint8_t byte : Bytes(static_cast<std::uint8_t*>(data), size)) {
      word_ = word_ >> 8 | std::uint32_t{byte} << 24;
      if (++size_ % word_size == 0) flash_.write(slot_, size_ - word_size, word_);
    }
    return true;
  }

  /// Only this makes the slot count.
  void seal() {
    for (std::uint8_t zero = 0; size_ % word_size != 0;) fields(zero);
    flash_.write(slot_, size_, crc_);
  }

 private:
  Flash& flash_;
  int slot_;
  std::size_t size_ = 0;
  std::uint32_t word_ = 0;
  std::uint32_t crc_ = 0;
};

}  // namespace

std::size_t slot_bytes(Learner& learner) {
  return crc_offset(checkpoint_size(learner)) + word_size;
}

bool store_checkpoint(Flash& flash, Learner& learner) {
  const Record last = newest(flash);
  const int slot = 1 - last.slot;
  if (slot_bytes(learner) > flash.contents(slot).size()) return false;
  Header header{last.generation + 1, static_cast<std::uint32_t>(checkpoint_size(learner))};
  flash.erase(slot);
  SlotWriter writer(flash, slot);
  writer.fields(header);
  save_checkpoint(learner, writer);
  writer.seal();
  return newest(flash).generation == header.generation;
}

Bytes stored_checkpoint(const Flash& flash) { return newest(flash).checkpoint; }

}  // namespace qcortex::firmware
