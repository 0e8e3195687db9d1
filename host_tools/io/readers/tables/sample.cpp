#include "host_tools/io/readers/tables/sample.hpp"

#include "host_tools/io/readers/text.hpp"

namespace qcortex::host::tables {
namespace {

constexpr std::size_t most_head_lines = 1000;
constexpr std::size_t most_head_bytes = std::size_t{2} << 20;
constexpr int probe_count = 64;

char declared_separator(std::string_view line) {
  if (line.starts_with('"')) line.remove_prefix(1);
  constexpr std::string_view key = "sep=";
  return line.size() > key.size() && line.starts_with(key) ? line[key.size()] : '\0';
}

}  // namespace

Sample take_sample(const std::string& path, int skip_lines) {
  Lines lines(path);
  while (skip_lines > 0 && lines.next()) --skip_lines;

  Sample sample{path};
  for (std::size_t bytes = 0; sample.head.size() < most_head_lines && bytes < most_head_bytes;) {
    const Lines::Position position = lines.position();
    const std::optional<std::string_view> line = lines.next();
    if (!line) return sample;
    bytes += line->size();
    if (sample.head.empty() && declared_separator(*line) != 0) {
      sample.declared_separator = declared_separator(*line);
    } else if (!trimmed(*line).empty()) {
      sample.head.push_back({std::string(*line), position});
    }
  }
  const Lines::Position rest = lines.position();
  for (int probe = 0; probe < probe_count; ++probe) {
    lines.go_between(rest, static_cast<double>(probe) / probe_count);
    if (const std::optional<std::string_view> line = lines.next()) {
      sample.probes.emplace_back(*line);
    }
  }
  return sample;
}

}  // namespace qcortex::host::tables
