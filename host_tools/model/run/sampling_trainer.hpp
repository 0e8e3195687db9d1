#pragma once

#include <memory>

#include "host_tools/model/trainer.hpp"

namespace qcortex::host {

/// Passes everything on to another trainer, and keeps a thin sample of the recent patches.
class SamplingTrainer final : public Trainer {
 public:
  SamplingTrainer(std::unique_ptr<Trainer> inner, int inputs)
      : inner_(std::move(inner)), sample_(capacity, inputs) {}

  void load(RowsView rows) override {
    rows_ = rows.data();
    inner_->load(rows);
  }

  void present(std::span<const std::uint32_t> order) override {
    const Eigen::Index inputs = sample_.cols();
    for (; next_ < order.size(); next_ += spacing) {
      std::copy_n(rows_ + order[next_] * inputs, inputs, sample_.row(taken_++ % capacity).data());
    }
    next_ -= order.size();
    inner_->present(order);
  }

  Model model() override { return inner_->model(); }
  Model recent_model() override { return inner_->recent_model(); }
  void report(nlohmann::ordered_json& figures) override { inner_->report(figures); }

  RowsView sample() const { return {sample_.data(), std::min(taken_, capacity), sample_.cols()}; }

 private:
  static constexpr Eigen::Index capacity = 1024;
  static constexpr std::size_t spacing = 61;  ///< a prime, so that it beats against no rhythm

  std::unique_ptr<Trainer> inner_;
  Rows sample_;
  const float* rows_ = nullptr;
  Eigen::Index taken_ = 0;
  std::size_t next_ = 0;
};

}  // namespace qcortex::host
