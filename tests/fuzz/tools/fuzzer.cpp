#include <cstdint>
#include <cstdlib>

#include "tests/fuzz/targets.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  static const char* target = std::getenv("QCORTEX_FUZZ_TARGET");
  qcortex::host::read_as(target != nullptr ? target : "table",
                         {reinterpret_cast<const char*>(bytes), size});
  return 0;
}
