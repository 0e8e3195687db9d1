// What a project's C and C++ libraries would supply, for Clang's calls and for unoptimised code.

#include <cstddef>

extern "C" {

void __cxa_pure_virtual() { __builtin_trap(); }

#define FOR_ALIGNMENT(n)                                                  \
  void __aeabi_memcpy##n(void* to, const void* from, std::size_t size) {  \
    __builtin_memcpy(to, from, size);                                     \
  }                                                                       \
  void __aeabi_memmove##n(void* to, const void* from, std::size_t size) { \
    __builtin_memmove(to, from, size);                                    \
  }                                                                       \
  void __aeabi_memset##n(void* to, std::size_t size, int value) {         \
    __builtin_memset(to, value, size);                                    \
  }                                                                       \
  void __aeabi_memclr##n(void* to, std::size_t size) { __builtin_memset(to, 0, size); }
FOR_ALIGNMENT()
FOR_ALIGNMENT(4)
FOR_ALIGNMENT(8)

}  // extern "C"
