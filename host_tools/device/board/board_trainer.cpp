#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "host_tools/device/board/board.hpp"
#include "host_tools/model/host_learner.hpp"
#include "host_tools/model/state_bytes.hpp"
#include "host_tools/support/error.hpp"
#include "host_tools/support/feedback.hpp"

namespace qcortex::host {
namespace {

using firmware::Origin;
using firmware::Request;

/// A small network draws its first weights sooner than they could be sent.
bool starts_from_seed(const Model& start) {
  return start.counters.patches == 0 && start.weights.size() <= 128 * 128 &&
         start.state == HostLearner(start.design.settings).checkpoint();
}

/// The whole counts that would give a white row: what a sensor sends to a device that whitens.
Eigen::ArrayX<std::int16_t> raw_counts(std::span<const float> white, const Whitening& whitening,
                                       double scale) {
  const Vector row =
      Eigen::Map<const Eigen::VectorXf>(white.data(), whitening.kept()).cast<double>();
  const Eigen::ArrayXd counts =
      (scale * (whitening.dewhitening.lazyProduct(row) + whitening.mean)).array().rint();
  if (const double peak = counts.abs().maxCoeff(); peak > INT16_MAX) {
    fail("a raw value of {:g} counts does not fit in 16 bits; lower `raw_scale`", peak);
  }
  return counts.cast<std::int16_t>();
}

class BoardTrainer final : public Trainer {
 public:
  BoardTrainer(std::unique_ptr<Connection> connection, const BoardSettings& settings,
               const Model& start)
      : link_(std::move(connection), HostLink::Seconds(settings.timeout)),
        settings_(settings),
        whitening_(start.whitening),
        saturated_before_(start.saturated_inputs) {
    firmware::Setup& setup = settings_.setup;
    const bool measured = link_.greeting().clock_hz != 0 && !settings.device_speed;
    setup.clock = measured ? firmware::Clock::stopwatch : firmware::Clock::multiply_accumulates;
    if (settings.sensor_rate > 0) {
      const double period = ticks_per_second() / settings.sensor_rate;
      setup.period = std::max(1.0, std::round(std::ldexp(period, firmware::period_fraction)));
    }
    setup.origin = settings.from_flash       ? Origin::flash
                   : starts_from_seed(start) ? Origin::seed
                                             : Origin::host;
    std::string whitener;
    if (settings.raw_scale > 0) {
      if (!whitening_) fail("`raw_scale` needs a whitening: give `whitening` or `whitened_by`");
      const IntegerWhitening integers(*whitening_, settings.raw_scale);
      setup.raw_inputs = whitening_->raw();
      setup.fine = integers.fine.empty() ? 0 : 1;
      whitener.append(bytes_of(integers.matrix)).append(bytes_of(integers.fine));
      whitener.append(bytes_of(integers.offsets)).append(bytes_of(integers.shifts));
    }
    StringWriter head;
    save_settings(start.design.settings, head);
    link_.write(Request::start);
    link_.write(setup);
    link_.write_bytes(head.bytes + whitener);
    if (setup.origin == Origin::host) link_.write_bytes(start.state.substr(head.bytes.size()));
    link_.flush();
    // A file is presented from its start again, and a pipe goes on where it is.
    if (settings.from_flash && !start.bookmark.stream.empty()) {
      learned_before_ = recent_model().counters.patches;
    }
  }

  void load(RowsView rows) override {
    rows_ = rows.data();
    samples_.resize(rows.cols());
  }

  void present(std::span<const std::uint32_t> order) override {
    const std::size_t passed = std::min<std::uint64_t>(learned_before_, order.size());
    learned_before_ -= passed;
    order = order.subspan(passed);
    if (order.empty()) return;
    link_.write(Request::patches);
    link_.write(static_cast<std::uint32_t>(order.size()));
    for (const std::uint32_t row : order) {
      const std::span white(rows_ + row * samples_.size(), samples_.size());
      if (settings_.raw_scale > 0) {
        link_.write_bytes(bytes_of(raw_counts(white, *whitening_, settings_.raw_scale)));
      } else {
        to_samples(white, samples_.data());
        link_.write_bytes(bytes_of(samples_));
      }
    }
    link_.send();
  }

  Model model() override {
    link_.write(Request::drain);
    if (settings_.setup.store_every != 0) link_.write(Request::store);
    return recent_model();
  }

  /// Leaves the FIFO alone, so that the figures do not depend on when it is called.
  Model recent_model() override {
    std::string checkpoint(fetch(), '\0');
    if (!link_.read_quickly(checkpoint.data(), checkpoint.size())) {
      checkpoint.resize(fetch());
      link_.read(checkpoint.data(), checkpoint.size());
    }
    Model model = HostLearner(checkpoint).model();
    model.saturated_inputs = saturated_before_ + report_.saturated_inputs;
    return model;
  }

  void report(nlohmann::ordered_json& figures) override {
    figures["board"] = text_of(link_.greeting().board);
    figures["kernel"] = text_of(report_.kernel);
    const std::uint64_t learned = report_.offered - report_.dropped;
    if (link_.greeting().clock_hz != 0 && learned > 0) {
      const std::string unit = settings_.emulated ? "instructions" : "cycles";
      const auto cost = std::llround(report_.work_ticks / ticks_per_cycle() / learned);
      figures[unit + "_per_patch"] = cost;
      note(fmt::format("{} took {} {} per patch, and {} frames were sent again", link_.name(), cost,
                       unit, link_.retransmissions()));
    }
    figures["fifo_capacity"] = report_.fifo;
    figures["fifo_high_water"] = report_.high_water;
    figures["fifo_overflows"] = report_.overflows;
    figures["dropped_patches"] = report_.dropped;
    if (settings_.sensor_rate > 0) {
      figures["sensor_rate"] = settings_.sensor_rate;
      const double stall = report_.longest_stall / ticks_per_second();
      figures["longest_stall_seconds"] = stall;
      note(fmt::format(
          "{} of the sensor's {} patches were dropped; the longest stall was {:.3f} ms, and the "
          "FIFO held up to {} of {}",
          report_.dropped, report_.offered, 1000 * stall, report_.high_water, report_.fifo));
    }
    figures["learner_bytes"] = report_.learner_bytes;
    figures["buffer_bytes"] = report_.buffer_bytes;
    if (report_.stack_bytes != 0) figures["stack_bytes"] = report_.stack_bytes;
    figures["flash_checkpoints"] = report_.stored;
    figures["frames"] = link_.frames();
    figures["retransmissions"] = link_.retransmissions();
  }

 private:
  /// Takes the report, and returns the size of the checkpoint that follows it.
  std::uint32_t fetch() {
    link_.write(Request::fetch);
    report_ = link_.read<firmware::Report>();
    return link_.read<std::uint32_t>();
  }

  /// An emulator knows no cycles, so there each instruction stands for one.
  double ticks_per_cycle() const {
    return settings_.emulated ? link_.greeting().clock_hz * emulated_instruction_seconds : 1;
  }

  /// Of the clock that the sensor model goes by.
  double ticks_per_second() const {
    if (settings_.setup.clock == firmware::Clock::stopwatch) {
      return link_.greeting().clock_hz * ticks_per_cycle();
    }
    return settings_.device_speed.value_or(1e8);
  }

  HostLink link_;
  BoardSettings settings_;
  std::shared_ptr<const Whitening> whitening_;
  std::uint64_t saturated_before_;
  std::uint64_t learned_before_ = 0;  ///< patches of the stream that are still to be passed over
  const float* rows_ = nullptr;
  std::vector<std::int16_t> samples_;
  firmware::Report report_{};
};

}  // namespace

std::unique_ptr<Trainer> make_board_trainer(std::unique_ptr<Connection> connection,
                                            const BoardSettings& settings, const Model& start) {
  return std::make_unique<BoardTrainer>(std::move(connection), settings, start);
}

}  // namespace qcortex::host
