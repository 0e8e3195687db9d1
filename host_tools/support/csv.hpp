#pragma once

#include <string>

namespace qcortex::host {

/// `text` as a cell that a spreadsheet shows as text, and never runs as a formula.
std::string csv_text(std::string text);

}  // namespace qcortex::host
