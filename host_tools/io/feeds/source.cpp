#include "host_tools/io/feeds/source.hpp"
#include "host_tools/io/readers/inputs.hpp"

#include <algorithm>

#include "host_tools/io/feeds/channel_order.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

Source open_pipe(const std::vector<std::string>& paths, const InputSettings& settings, int dim) {
  if (paths.size() != 1) fail("a pipe, or a file read with `dim`, must be the only input");
  if (settings.log || settings.transpose || !settings.columns.empty()) {
    fail("`log`, `columns` and `transpose` do not apply to a pipe, or with `dim`");
  }
  auto pipe = std::make_unique<PipeSource>(paths[0], dim);
  Source source;
  if (!is_pipe(paths[0])) source.files = paths;
  if (is_pipe(paths[0]) || pipe->has_header()) {
    source.pipe = pipe.get();
    source.signals = std::move(pipe);
  } else {
    source.signals = open_bare_rows(paths[0], dim);
  }
  return source;
}

}  // namespace

Source open_source(const std::vector<std::string>& paths, InputSettings settings, int dim,
                   const Whitening* whitening) {
  if (paths.empty()) fail("no input is given");
  if (dim != 0 || std::ranges::any_of(paths, is_pipe)) return open_pipe(paths, settings, dim);
  settings.gaps = true;
  if (whitening == nullptr) return {open_inputs(paths, settings)};

  if (settings.log && !whitening->log)
    fail("`log` is given, but the whitening was made without it");
  const bool chosen = !settings.columns.empty();
  if (!chosen) settings.columns = whitening->columns;
  settings.log = whitening->log;
  settings.colour = settings.colour || whitening->bands == 3;
  Source source{open_inputs(paths, settings)};
  if (source.signals) {
    source.signals = in_order_of(whitening->channels, std::move(source.signals), chosen);
  }
  return source;
}

void check_applies(const Whitening& whitening, const std::string& name, const Source& source) {
  if (!source.signals) {
    if (whitening.side == 0) fail("{} is for signals, but the input holds images", name);
    return;
  }
  const SignalInfo& info = source.signals->info();
  if (source.pipe != nullptr && source.pipe->has_header()) {
    fail("{} comes from 'qcortex stream' and is already white; leave out `whitening`", info.name);
  }
  if (info.columns != whitening.raw()) {
    const bool transposed = info.rows == static_cast<std::uint64_t>(whitening.raw());
    fail("{} has {} columns, but {} is for {}{}{}", info.name, info.columns, name, whitening.raw(),
         transposed ? "; if each row is a channel, add `transpose`" : "",
         info.columns == whitening.kept() ? "; if it is already white, use `whitened_by`" : "");
  }
}

}  // namespace qcortex::host
