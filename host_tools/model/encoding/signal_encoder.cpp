#include "host_tools/model/encoding/signal_encoder.hpp"

#include <algorithm>
#include <limits>

#include "host_tools/numerics/linalg/product.hpp"

namespace qcortex::host {

using Eigen::Index;

SignalEncoder::SignalEncoder(Encoder& encoder, const Whitening* whitening, int threads)
    : encoder_(encoder), whitening_(whitening), threads_(threads) {
  if (whitening != nullptr) whitener_.emplace(*whitening, threads);
  const Selection& selection = encoder.selection();
  for (int n = 0; n < encoder.neurons(); ++n) {
    const bool left_out = std::ranges::count(selection.left_out, n) > 0;
    if (selection.only ? !left_out : left_out || selection.threshold > 0) sources_.push_back(n);
  }
  if (sources_.empty()) return;
  filters_ = encoder.weights()(sources_, Eigen::all);
  if (whitening != nullptr) filters_ = whitening->filters(filters_);
  patterns_ = patterns()(sources_, Eigen::all);
}

Matrix SignalEncoder::patterns() const {
  Matrix decoder = encoder_.decoder();
  if (whitening_ == nullptr) return decoder;
  return product(decoder, whitening_->dewhitening.transpose(), threads_);
}

RowsView SignalEncoder::encode(RowsView rows) { return encode_rows(rows); }

RowsView SignalEncoder::encode(MatrixView rows) {
  if (!takes_floats()) return encode_rows(rows);
  constexpr double most = std::numeric_limits<float>::max();
  singles_ = rows.unaryExpr([=](double v) { return std::clamp(v, -most, most); }).cast<float>();
  return encode_rows(view(singles_));
}

template <class View>
RowsView SignalEncoder::encode_rows(const View& rows) {
  if (whitener_) {
    white_.resize(rows.rows(), whitening_->kept());
    whitener_->apply(rows, white_);
    // It makes zeros of a row with NaN.
    if ((white_.col(0).array() != 0).all()) return encoder_.encode(view(white_));
  } else if constexpr (std::is_same_v<View, RowsView>) {
    if ((rows.array() * 0).sum() == 0) return encoder_.encode(rows);
    white_ = rows.array().isNaN().select(0, rows);
  }
  codes_ = encoder_.encode(view(white_));
  for (Index i = 0; i < rows.rows(); ++i) {
    if (!rows.row(i).hasNaN()) continue;
    codes_.row(i).setConstant(std::numeric_limits<float>::quiet_NaN());
    ++gaps_;
  }
  return view(codes_);
}

Matrix SignalEncoder::clean(MatrixView rows, RowsView codes) const {
  const Selection& selection = encoder_.selection();
  if (sources_.empty())
    return selection.only ? Matrix::Zero(rows.rows(), rows.cols()) : Matrix(rows);
  // The core's codes would bring their rounding into every channel.
  Matrix sources = product(rows, filters_.transpose(), threads_);
  if (whitening_ != nullptr) sources.rowwise() -= (filters_ * whitening_->mean).transpose();
  if (selection.threshold > 0) {
    const auto kept = (codes(Eigen::all, sources_).array() != 0).eval();
    sources = (selection.only ? kept : (!kept).eval()).select(sources, 0);
  }
  if (!selection.only) sources = sources.array().isFinite().select(sources, 0);
  Matrix values = product(sources, patterns_, threads_);
  if (!selection.only) values = rows - values;
  return values;
}

}  // namespace qcortex::host
