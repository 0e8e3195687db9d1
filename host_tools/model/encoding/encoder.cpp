#include "host_tools/model/encoding/encoder.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "host_tools/numerics/linalg/decompositions.hpp"
#include "host_tools/numerics/linalg/product.hpp"
#include "host_tools/numerics/linalg/widest.hpp"

namespace qcortex::host {
namespace {

constexpr double weight_unit = 1.0 / (1 << WeightFormat::fraction);

void scale(const std::int32_t* responses, const float* units, int count, float* codes) {
  // Adding zero turns the -0 of an absent neuron into 0.
  fill(codes, count, [=](auto n) { return static_cast<float>(responses[n]) * units[n] + 0.0F; });
}

/// The reference may have settings that the core cannot learn with, but responding needs none.
Settings core_settings(const Design& design) {
  const Settings& own = design.settings;
  if (!design.floating) return own;
  return default_settings(own.inputs, own.neurons, Precision::q16, Objective::cauchy,
                          own.decorrelation);
}

/// A small network responds about as fast as its codes are written, and that has a thread.
Machine for_responding(Machine machine, Eigen::Index synapses) {
  constexpr Eigen::Index synapses_per_thread = 20'000;
  machine.threads = std::clamp<int>(synapses / synapses_per_thread, 1, machine.threads);
  return machine;
}

}  // namespace

Encoder::Encoder(const Model& model, Selection selection, const Machine& machine)
    : weights_((model.weights / weight_unit)
                   .array()
                   .round()
                   .min(32767)
                   .max(-32767)
                   .cast<std::int16_t>()),
      learner_(core_settings(model.design), weights_.data(),
               for_responding(machine, weights_.size())),
      units_(std::ldexp(1.0, -learner_->settings().formats.input.fraction)),
      selection_(std::move(selection)) {
  const double unit = std::ldexp(weight_unit, -learner_->settings().formats.input.fraction);
  scales_.setConstant(weights_.rows(), static_cast<float>(unit));
  for (const int neuron : selection_.left_out) scales_[neuron] = 0;
}

Eigen::Index Encoder::block_rows() const {
  return std::max<Eigen::Index>(256, (1 << 17) / std::max(weights_.rows(), weights_.cols()));
}

RowsView Encoder::encode(RowsView white) {
  const Eigen::Index count = white.rows();
  units_.add(white);
  samples_.resize(white.size());
  saturated_.resize(count);
  learner_.admit(white, Use::encoding, samples_.data(), saturated_.data());
  counts_.samples += count;
  counts_.saturated_inputs +=
      std::accumulate(saturated_.begin(), saturated_.end(), std::uint64_t{0});

  patches_.resize(count);
  for (Eigen::Index row = 0; row < count; ++row) patches_[row] = &samples_[row * white.cols()];
  responses_.resize(count, neurons());
  learner_->respond(patches_, responses_.data());

  codes_.resize(count, neurons());
  for (Eigen::Index row = 0; row < count; ++row) {
    scale(responses_.row(row).data(), scales_.data(), neurons(), codes_.row(row).data());
  }
  redo_saturated(white);
  if (selection_.threshold > 0) {
    for (float& code : std::span(codes_.data(), codes_.size())) {
      const bool small = std::abs(code) < selection_.threshold;
      counts_.small_responses += small ? 1 : 0;
      code = small ? 0 : code;
    }
  }
  return view(codes_);
}

void Encoder::redo_saturated(const RowsView& white) {
  std::vector<Eigen::Index> rows;
  for (Eigen::Index row = 0; row < white.rows(); ++row) {
    if (saturated_[row] != 0) rows.push_back(row);
  }
  if (rows.empty()) return;
  if (wide_weights_.size() == 0) {
    wide_weights_ = weights();
    wide_weights_(selection_.left_out, Eigen::all).setZero();
  }
  constexpr double most = std::numeric_limits<float>::max();
  const Matrix inputs = white(rows, Eigen::all).cast<double>();
  codes_(rows, Eigen::all) = product(inputs, std::as_const(wide_weights_).transpose())
                                 .cwiseMin(most)
                                 .cwiseMax(-most)
                                 .cast<float>();
}

Matrix Encoder::weights() const { return weight_unit * weights_.cast<double>(); }

Matrix Encoder::decoder() const {
  // Altered codes would be magnified along any direction that the neurons barely span.
  const double cutoff = selection_.takes_all() ? 1e-4 : 0.1;
  return pseudo_inverse(weights(), cutoff).transpose();
}

}  // namespace qcortex::host
