#include "host_tools/io/feeds/feeds.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "host_tools/support/quoting.hpp"
#include "qcortex/crc.hpp"

namespace qcortex::host {
namespace {

/// The words of a command line that say what to read.
std::string input_words(const FeedSettings& settings) {
  std::string words;
  for (const std::string& path : settings.paths) {
    words += " " + shell_quoted(path.starts_with('-') && path != "-" ? "./" + path : path);
  }
  const InputSettings& input = settings.input;
  if (!input.columns.empty()) words += " `columns` " + shell_quoted(input.columns);
  if (!input.variable.empty()) words += " `variable` " + shell_quoted(input.variable);
  if (input.transpose) words += " `transpose`";
  if (input.decimal != 0) words += input.decimal == ',' ? " `decimal` comma" : " `decimal` point";
  if (input.skip_lines != 0) words += fmt::format(" `skip_lines` {}", input.skip_lines);
  if (settings.dim != 0) words += fmt::format(" `dim` {}", settings.dim);
  return words;
}

}  // namespace

std::string identity(const FeedSettings& settings, std::uint64_t size, RowsView rows) {
  const std::array<std::uint64_t, 4> options{settings.seed, settings.in_order ? 1U : 0U, size,
                                             static_cast<std::uint64_t>(rows.cols())};
  std::uint32_t sum = crc32(options.data(), sizeof options);
  const Eigen::Index step = std::max<Eigen::Index>(1, rows.size() / 2048);
  for (Eigen::Index row = rows.rows() - 1; row >= 0; row -= step) {
    sum = crc32(rows.row(row).data(), rows.cols() * sizeof(float), sum);
  }
  return fmt::format("{:08x}", sum);
}

std::string not_white_message(const std::string& name, const std::string& fault,
                              const FeedSettings& settings) {
  return fmt::format(
      "{} is not white{}: {}. Run\n  qcortex whiten{} -o whitening.npz\n"
      "and then give `whitening` whitening.npz",
      name, settings.whitening.empty() ? "" : " under " + settings.whitening, fault,
      input_words(settings));
}

}  // namespace qcortex::host
