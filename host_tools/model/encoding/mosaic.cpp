#include "host_tools/model/encoding/mosaic.hpp"

#include <utility>

#include "host_tools/numerics/linalg/product.hpp"

namespace qcortex::host {

Mosaic::Mosaic(const Whitening& whitening, const Matrix& decoder, int threads)
    : side_(whitening.side),
      threads_(threads),
      restores_brightness_(whitening.dropped > 0),
      decoder_(product(decoder, whitening.dewhitening.transpose()).cast<float>()),
      mean_(whitening.mean.cast<float>()),
      trust_(gaussian_window(side_, whitening.bands, whitening.window).cwiseAbs2().cast<float>()) {
  trust_ /= trust_.sum();
  const RowsView lines(trust_.data(), side_, trust_.size() / side_);
  line_trust_ = lines.rowwise().sum().cast<double>();
  column_trust_ = lines.colwise().sum().cast<double>();
}

void Mosaic::start(const Rows& original) {
  original_ = &original;
  sums_.setZero(original.rows(), original.cols());
  down_.setZero(original.rows());
  across_.setZero(original.cols());
}

void Mosaic::add(std::span<const Spot> spots, const RowsView& codes) {
  Rows patches = product(codes, decoder_, threads_);
  Eigen::RowVectorXf missed(mean_.size());
  for (std::size_t i = 0; i < spots.size(); ++i) {
    auto patch = patches.row(static_cast<Eigen::Index>(i));
    patch += mean_;
    if (restores_brightness_) {
      cut_patch(spots[i], side_, patch.data(), missed.data());
      missed.array() *= trust_.array();
      const int bands = spots[i].bands;
      const auto pixels = [&](float* values) {
        return Eigen::Map<Rows>(values, missed.size() / bands, bands);
      };
      pixels(patch.data()).rowwise() += (bands * pixels(missed.data()).colwise().sum()).eval();
    }
    patch.array() *= trust_.array();
    const Eigen::Index offset = spots[i].corner - original_->data();
    const Eigen::Index top = offset / sums_.cols();
    const Eigen::Index left = offset % sums_.cols();
    const Eigen::Index width = column_trust_.size();
    sums_.block(top, left, side_, width) += RowsView(patch.data(), side_, width);
    down_.segment(top, side_) += line_trust_;
    across_.segment(left, width) += column_trust_;
  }
}

Rows Mosaic::finish() {
  const Eigen::RowVectorXf across = (across_ / across_.sum()).cast<float>();
  for (Eigen::Index line = 0; line < sums_.rows(); ++line) {
    sums_.row(line).array() /= static_cast<float>(down_[line]) * across.array();
  }
  return std::move(sums_);
}

}  // namespace qcortex::host
