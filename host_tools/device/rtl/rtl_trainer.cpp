#include "host_tools/device/rtl/hardware.hpp"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "host_tools/device/board/connection.hpp"
#include "host_tools/device/golden/watched_learner.hpp"
#include "host_tools/model/host_learner.hpp"
#include "host_tools/support/error.hpp"
#include "host_tools/support/feedback.hpp"

namespace qcortex::host {
namespace {

class BuildFolder {
 public:
  BuildFolder() : path_(std::filesystem::temp_directory_path() / "qcortex-rtl-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr) fail("cannot make {}: {}", path_, std::strerror(errno));
  }
  BuildFolder(const BuildFolder&) = delete;
  BuildFolder& operator=(const BuildFolder&) = delete;
  ~BuildFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

class RtlTrainer final : public Trainer {
 public:
  RtlTrainer(const Hardware& hardware, const Model& start)
      : host_(std::string_view(start.state)),
        checkpoint_(host_.checkpoint()),
        physical_neurons_(hardware.physical_neurons),
        saturated_inputs_(start.saturated_inputs) {
    require_tools({"verilator", "make", "g++"});
    const BuildFolder folder;
    write_design(hardware, folder.path());
    make(folder.path(), "obj_board/board");
    const std::string_view state = state_section(checkpoint_);
    simulation_ =
        start_program("the simulated hardware",
                      {folder.path() + "/obj_board/board", folder.path(),
                       std::to_string(state.size()), std::to_string(hardware.settings.inputs)});
    send(state);
    request(0, {}, state.size());  // once it answers, it has read its tables from the folder
    idle_cycles_ = cycles_;
  }

  void load(RowsView rows) override { rows_ = rows.data(); }

  void present(std::span<const std::uint32_t> order) override {
    if (order.empty()) return;
    const std::size_t inputs = host_->settings().inputs;
    std::vector<std::int16_t> samples(order.size() * inputs);
    for (std::size_t p = 0; p < order.size(); ++p) {
      to_samples({rows_ + order[p] * inputs, inputs}, &samples[p * inputs]);
    }
    request(order.size(), samples, 0);
    patches_ += order.size();
    // This count describes the data, and is no part of a learner's state.
    for (std::size_t p = 0; p < order.size(); ++p) {
      saturated_inputs_ += host_->admit(&samples[p * inputs], Use::learning);
    }
  }

  Model model() override {
    const std::string state = request(0, {}, state_section(checkpoint_).size());
    Model model = HostLearner(with_state_section(checkpoint_, state)).model();
    model.saturated_inputs = saturated_inputs_;
    return model;
  }

  void report(nlohmann::ordered_json& figures) override {
    figures["board"] = "rtl";
    figures["physical_neurons"] = physical_neurons_;
    if (patches_ == 0) return;
    const std::uint64_t cycles = (cycles_ - idle_cycles_ + patches_ / 2) / patches_;
    figures["cycles_per_patch"] = cycles;
    note(fmt::format("the simulated hardware took {} cycles per patch, updates included", cycles));
  }

 private:
  void send(std::string_view bytes) {
    simulation_->send({reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()});
  }

  /// Returns the `more` bytes that follow the count of cycles in the answer.
  std::string request(std::uint32_t patches, std::span<const std::int16_t> samples,
                      std::size_t more) {
    send(bytes_of(std::span(&patches, 1)));
    send(bytes_of(samples));
    std::string answer;
    while (answer.size() < sizeof cycles_ + more) {
      simulation_->set_deadline(Connection::Clock::now() + std::chrono::hours(1));
      answer += bytes_of(simulation_->receive());
    }
    std::memcpy(&cycles_, answer.data(), sizeof cycles_);
    return answer.substr(sizeof cycles_);
  }

  HostLearner host_;  ///< stays at the start
  std::string checkpoint_;
  std::unique_ptr<Connection> simulation_;  ///< the program of firmware_model/rtl/board.cpp
  std::uint64_t cycles_ = 0;
  std::uint64_t idle_cycles_ = 0;
  int physical_neurons_;
  std::uint64_t saturated_inputs_;
  std::uint64_t patches_ = 0;
  const float* rows_ = nullptr;
};

}  // namespace

std::unique_ptr<Trainer> make_rtl_trainer(const Hardware& hardware, const Model& start) {
  return std::make_unique<RtlTrainer>(hardware, start);
}

}  // namespace qcortex::host
