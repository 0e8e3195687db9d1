#include "host_tools/io/readers/text.hpp"

#include <boost/algorithm/string/case_conv.hpp>
#include <filesystem>

namespace qcortex::host {

std::string lower_case(std::string_view text) {
  return boost::algorithm::to_lower_copy(std::string(text), std::locale::classic());
}

std::string extension_of(const std::string& path) {
  return lower_case(std::filesystem::path(path).extension().native());
}

}  // namespace qcortex::host
