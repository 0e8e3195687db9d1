// The four functions that the compiler may call by itself. Images link no C library.

#include <cstddef>
#include <cstdint>

namespace {

using Word [[gnu::may_alias]] = std::uint32_t;
struct [[gnu::may_alias]] Burst {
  Word words[4];
};

std::uintptr_t address(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

}  // namespace

extern "C" {

/// Copies upwards, which `memmove` relies on.
void* memcpy(void* target, const void* source, std::size_t size) {
  auto* to = static_cast<std::uint8_t*>(target);
  const auto* from = static_cast<const std::uint8_t*>(source);
  if ((address(to) | address(from)) % sizeof(Word) == 0) {
    for (; size >= sizeof(Word); size -= sizeof(Word), to += sizeof(Word), from += sizeof(Word)) {
      *reinterpret_cast<Word*>(to) = *reinterpret_cast<const Word*>(from);
    }
  }
  while (size-- > 0) *to++ = *from++;
  return target;
}

void* memmove(void* target, const void* source, std::size_t size) {
  auto* to = static_cast<std::uint8_t*>(target);
  const auto* from = static_cast<const std::uint8_t*>(source);
  if (address(to) <= address(from)) return memcpy(target, source, size);
  while (size-- > 0) to[size] = from[size];
  return target;
}

void* memset(void* target, int value, std::size_t size) {
  auto* to = static_cast<std::uint8_t*>(target);
  for (; size > 0 && address(to) % sizeof(Word) != 0; --size) *to++ = value;
  const Word word = static_cast<std::uint8_t>(value) * 0x01010101U;
  for (; size >= sizeof(Burst); size -= sizeof(Burst), to += sizeof(Burst)) {
    *reinterpret_cast<Burst*>(to) = {{word, word, word, word}};
  }
  while (size-- > 0) *to++ = value;
  return target;
}

int memcmp(const void* first, const void* second, std::size_t size) {
  const auto* a = static_cast<const std::uint8_t*>(first);
  const auto* b = static_cast<const std::uint8_t*>(second);
  for (std::size_t i = 0; i < size; ++i) {
    if (a[i] != b[i]) return a[i] - b[i];
  }
  return 0;
}

}  // extern "C"
