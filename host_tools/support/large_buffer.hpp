#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <new>

namespace qcortex::host {

constexpr std::size_t huge_page = std::size_t{1} << 21;

/// Spares memory that is not yet written most of its page faults.
inline void prefer_huge_pages(void* start, std::size_t bytes) {
  if (std::align(huge_page, huge_page, start, bytes) != nullptr)
    madvise(start, bytes, MADV_HUGEPAGE);
}

/// Uninitialised memory, in huge pages if it is large enough for page faults to matter.
template <class Value>
class LargeBuffer {
 public:
  /// Room for `count` values. What it held may be lost.
  Value* reserve(std::size_t count) {
    if (count > capacity_) {
      const std::size_t wanted = count * sizeof(Value);
      const std::size_t unit = wanted >= huge_page / 2 ? huge_page : 64;
      const std::size_t bytes = (wanted + unit - 1) / unit * unit;
      values_.reset();
      values_.reset(static_cast<Value*>(std::aligned_alloc(unit, bytes)));
      if (!values_) throw std::bad_alloc();
      prefer_huge_pages(values_.get(), bytes);
      capacity_ = bytes / sizeof(Value);
    }
    return data();
  }

  Value* data() const { return values_.get(); }

 private:
  struct Free {
    void operator()(Value* values) const { std::free(values); }
  };

  std::unique_ptr<Value, Free> values_;
  std::size_t capacity_ = 0;
};

}  // namespace qcortex::host
