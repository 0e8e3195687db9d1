#include "host_tools/io/readers/late_library.hpp"

#include <dlfcn.h>

#include "host_tools/support/error.hpp"

namespace qcortex::host {

void* late_symbol(const char* soname, const char* symbol) {
  void* library = dlopen(soname, RTLD_LAZY | RTLD_LOCAL);
  void* address = library != nullptr ? dlsym(library, symbol) : nullptr;
  if (address == nullptr) fail("this file format needs the library {}: {}", soname, dlerror());
  return address;
}

}  // namespace qcortex::host
