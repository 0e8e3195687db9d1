#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <new>

namespace qcortex::host {

/// Uninitialised memory, in huge pages if it is large enough for page faults to matter.
template <class Value>
class LargeBuffer {
 public:
  /// Room for `count` values. What it held may be lost.
  Value* reserve(std::size_t count) {
    if (count > capacity_) {
      constexpr std::size_t huge_page = std::size_t{1} << 21;
      const std::size_t wanted = count * sizeof(Value);
      const std::size_t unit = wanted >= huge_page / 2 ? huge_page : 64;
      const std::size_t bytes = (wanted + unit - 1) / unit * unit;
      values_.reset();
      values_.reset(static_cast<Value*>(std::aligned_alloc(unit, bytes)));
      if (!values_) throw std::bad_alloc();
      if (unit == huge_page) madvise(values_.get(), bytes, MADV_HUGEPAGE);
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
