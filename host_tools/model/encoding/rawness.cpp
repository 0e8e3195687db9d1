#include "host_tools/model/encoding/encoding.hpp"

#include <algorithm>

#include "host_tools/io/checks/whiteness.hpp"
#include "host_tools/io/whitening/float_whitener.hpp"
#include "host_tools/support/error.hpp"
#include "host_tools/support/feedback.hpp"

namespace qcortex::host {
namespace {

using Eigen::Index;

/// Runs of rows from all through the source, or from its start if its length is unknown.
Matrix glimpse(SignalSource& source) {
  constexpr Index runs = 256;
  const Index run = std::clamp(1024 / source.info().columns, 4, 128);
  const Index gap = std::max<Index>(run, source.info().rows.value_or(0) / runs);
  Matrix rows(runs * run, source.info().columns);
  Index done = 0;
  for (Index i = 0; i < runs; ++i) {
    if (gap > run) source.seek(i * gap);
    const MatrixView part = source.next_exact(run);
    rows.middleRows(done, part.rows()) = part;
    done += part.rows();
  }
  source.seek(0);
  return rows.topRows(done);
}

bool is_white_only_as_it_is(SignalSource& source, const Whitening& whitening) {
  const Matrix raw = glimpse(source);
  Rows rows = raw.cast<float>();
  constexpr Index fewest_to_judge = 100;
  // Data that hardly vary pass for white.
  if (rows.rows() < fewest_to_judge || rows.squaredNorm() < 0.3 * rows.size()) return false;
  if (why_not_white(view(rows))) return false;
  FloatWhitener(whitening, 1).apply(MatrixView(raw.data(), raw.rows(), raw.cols()), rows);
  return why_not_white(view(rows)).has_value();
}

bool is_raw(Source& source, const Whitening& whitening) {
  if (!source.signals) return true;
  if (source.pipe != nullptr && source.pipe->has_header()) return false;
  const SignalInfo& info = source.signals->info();
  if (info.columns != whitening.kept()) return true;
  if (info.columns != whitening.raw()) return false;
  if (source.pipe != nullptr || !is_white_only_as_it_is(*source.signals, whitening)) return true;
  note(fmt::format("{} is already white, so the model's whitening is not applied", info.name));
  return false;
}

}  // namespace

bool needs_whitening(Source& source, const Model& model, const std::string& name) {
  if (model.whitening && is_raw(source, *model.whitening)) {
    check_applies(*model.whitening, name, source);
    return true;
  }
  check_white_input(source, model, name);
  return false;
}

void check_white_input(const Source& source, const Model& model, const std::string& name) {
  if (!source.signals)
    fail("images must be whitened: use a model that holds its whitening, or `whitening`");
  const SignalInfo& info = source.signals->info();
  if (info.columns != model.weights.cols()) {
    fail("{} has {} columns, but {} has {} inputs{}", info.name, info.columns, name,
         model.weights.cols(), model.whitening ? "" : "; if it is raw, give `whitening`");
  }
  const Whitening* used = source.pipe != nullptr ? source.pipe->whitening().get() : nullptr;
  if (used != nullptr && model.whitening && !used->agrees_with(*model.whitening)) {
    fail("{} was learned with another whitening than that of {}", name, info.name);
  }
}

}  // namespace qcortex::host
