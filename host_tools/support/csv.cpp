#include "host_tools/support/csv.hpp"

#include <boost/algorithm/string/replace.hpp>

namespace qcortex::host {

std::string csv_text(std::string text) {
  const auto first = text.find_first_not_of(" \n");
  if (first != std::string::npos && text.find_first_of("=+-@\t\r") == first) text.insert(0, "'");
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos) return text;
  return '"' + boost::algorithm::replace_all_copy(text, "\"", "\"\"") + '"';
}

}  // namespace qcortex::host
