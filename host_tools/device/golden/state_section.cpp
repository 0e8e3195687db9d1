#include "host_tools/device/golden/state_section.hpp"

#include "host_tools/io/files/output_file.hpp"
#include "host_tools/model/state_bytes.hpp"
#include "qcortex/crc.hpp"

namespace qcortex::host {
namespace {

std::size_t settings_size(std::string_view checkpoint) {
  MemoryReader reader(checkpoint.data(), checkpoint.size());
  StringWriter head;
  save_settings(read_settings(reader), head);
  return head.bytes.size();
}

}  // namespace

std::string_view state_section(std::string_view checkpoint) {
  checkpoint.remove_prefix(settings_size(checkpoint));
  checkpoint.remove_suffix(sizeof(std::uint32_t));
  return checkpoint;
}

std::string with_state_section(std::string_view checkpoint, std::string_view state) {
  const std::uint32_t crc = crc32(state.data(), state.size());
  std::string whole(checkpoint.substr(0, settings_size(checkpoint)));
  return whole.append(state).append(bytes_of(std::span(&crc, 1)));
}

}  // namespace qcortex::host
