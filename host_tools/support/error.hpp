#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace qcortex::host {

/// Bad usage, bad input or a failed write. The cause names a setting in backticks, such as
/// `skip_lines`, which the program shows as its option.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <class... Values>
[[noreturn]] void fail(fmt::format_string<Values...> cause, Values&&... values) {
  throw Error(fmt::format(cause, std::forward<Values>(values)...));
}

}  // namespace qcortex::host
