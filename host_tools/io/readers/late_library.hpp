#pragma once

/// A function of a shared library that is loaded when it is first called for.
#define QCORTEX_LATE(soname, function)                                                          \
  ([] {                                                                                         \
    static const auto address =                                                                 \
        reinterpret_cast<decltype(&(function))>(qcortex::host::late_symbol(soname, #function)); \
    return address;                                                                             \
  }())

namespace qcortex::host {

void* late_symbol(const char* soname, const char* symbol);

}  // namespace qcortex::host
