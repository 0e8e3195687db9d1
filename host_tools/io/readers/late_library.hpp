#pragma once

#include <dlfcn.h>

#include "host_tools/support/error.hpp"

/// A function of a shared library that is loaded when it is first called for.
#define QCORTEX_LATE(soname, function)                                                          \
  ([] {                                                                                         \
    static const auto address =                                                                 \
        reinterpret_cast<decltype(&(function))>(qcortex::host::late_symbol(soname, #function)); \
    return address;                                                                             \
  }())
#define QCORTEX_MATIO(function) QCORTEX_LATE(QCORTEX_MATIO_SONAME, function)
#define QCORTEX_SNDFILE(function) QCORTEX_LATE(QCORTEX_SNDFILE_SONAME, function)
#define QCORTEX_TIFF(function) QCORTEX_LATE(QCORTEX_TIFF_SONAME, function)

namespace qcortex::host {

inline void* late_symbol(const char* soname, const char* symbol) {
  void* library = dlopen(soname, RTLD_LAZY | RTLD_LOCAL);
  void* address = library != nullptr ? dlsym(library, symbol) : nullptr;
  if (address == nullptr) fail("this file format needs the library {}: {}", soname, dlerror());
  return address;
}

}  // namespace qcortex::host
