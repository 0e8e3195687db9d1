#pragma once

#include <string>
#include <string_view>

namespace qcortex::host {

/// `text` with control characters spelled out, so that a file name cannot steer the terminal.
std::string printable(std::string_view text);

/// `word` as one argument of a shell command that the user may paste.
std::string shell_quoted(std::string_view word);

}  // namespace qcortex::host
