#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace qcortex::host {

/// Bad usage, bad input or a failed write: the program prints the cause and exits 2.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <class... Values>
[[noreturn]] void fail(fmt::format_string<Values...> cause, Values&&... values) {
  throw Error(fmt::format(cause, std::forward<Values>(values)...));
}

}  // namespace qcortex::host
