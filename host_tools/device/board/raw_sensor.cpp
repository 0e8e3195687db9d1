#include "host_tools/device/board/raw_sensor.hpp"

#include "host_tools/support/error.hpp"

namespace qcortex::host {

RawSensor::RawSensor(std::shared_ptr<const Whitening> whitening, double counts_per_unit)
    : whitening_(std::move(whitening)), integers_(*whitening_, counts_per_unit) {}

void RawSensor::describe(firmware::Setup& setup) const {
  setup.raw_inputs = whitening_->raw();
  setup.fine = integers_.fine.empty() ? 0 : 1;
}

void RawSensor::send_whitener(HostLink& link) const {
  const auto send = [&](const auto& values) {
    link.write(values.data(), std::span(values).size_bytes());
  };
  send(integers_.matrix);
  send(integers_.fine);
  send(integers_.offsets);
  send(integers_.shifts);
}

void RawSensor::send_patch(std::span<const float> white, HostLink& link) const {
  const Vector row =
      Eigen::Map<const Eigen::VectorXf>(white.data(), whitening_->kept()).cast<double>();
  const Eigen::ArrayXd counts =
      (integers_.scale * (whitening_->dewhitening.lazyProduct(row) + whitening_->mean))
          .array()
          .rint();
  if (const double peak = counts.abs().maxCoeff(); peak > INT16_MAX) {
    fail("a raw value of {:g} counts does not fit in 16 bits; lower `raw_scale`", peak);
  }
  const Eigen::ArrayX<std::int16_t> raw = counts.cast<std::int16_t>();
  link.write(raw.data(), raw.size() * sizeof(std::int16_t));
}

}  // namespace qcortex::host
