#include "host_tools/device/rtl/rtl_trainer.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "host_tools/device/board/connection.hpp"
#include "host_tools/device/golden/state_section.hpp"
#include "host_tools/model/host_learner.hpp"
#include "host_tools/support/child_process.hpp"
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

/// The program of firmware_model/rtl/board.cpp.
class Simulation final : public Connection {
 public:
  Simulation(const Hardware& hardware, std::string_view state)
      : Connection("the simulated hardware") {
    require_tools({"verilator", "make", "g++"});
    const BuildFolder folder;
    write_design(hardware, folder.path());
    make(folder.path(), "obj_board/board");
    const int line = make_pair();
    process_.emplace(
        std::vector{folder.path() + "/obj_board/board", folder.path(), std::to_string(state.size()),
                    std::to_string(hardware.settings.inputs)},
        line);
    close(line);
    write(state);
    request(0, {}, state.size());  // once it answers, it has read its tables from the folder
  }

  /// Returns the `more` bytes that follow the count of cycles in the answer.
  std::string request(std::uint32_t patches, std::span<const std::int16_t> samples,
                      std::size_t more) {
    write(bytes_of(std::span(&patches, 1)));
    write(bytes_of(samples));
    std::string answer;
    while (answer.size() < sizeof cycles_ + more) {
      set_deadline(Clock::now() + std::chrono::hours(1));
      answer += bytes_of(receive());
    }
    std::memcpy(&cycles_, answer.data(), sizeof cycles_);
    return answer.substr(sizeof cycles_);
  }

  std::uint64_t cycles() const { return cycles_; }

 private:
  void write(std::string_view bytes) {
    send({reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()});
  }

  std::string last_words() override { return "\n" + process_->complaint(); }

  std::optional<ChildProcess> process_;
  std::uint64_t cycles_ = 0;
};

class RtlTrainer final : public Trainer {
 public:
  RtlTrainer(const Hardware& hardware, const Model& start)
      : host_(std::string_view(start.state)),
        checkpoint_(host_.checkpoint()),
        simulation_(hardware, state_section(checkpoint_)),
        idle_cycles_(simulation_.cycles()),
        physical_neurons_(hardware.physical_neurons),
        saturated_inputs_(start.saturated_inputs) {}

  void load(RowsView rows) override { rows_ = rows.data(); }

  void present(std::span<const std::uint32_t> order) override {
    if (order.empty()) return;
    const std::size_t inputs = host_->settings().inputs;
    std::vector<std::int16_t> samples(order.size() * inputs);
    for (std::size_t p = 0; p < order.size(); ++p) {
      to_samples({rows_ + order[p] * inputs, inputs}, &samples[p * inputs]);
    }
    simulation_.request(order.size(), samples, 0);
    patches_ += order.size();
    // This count describes the data, and is no part of a learner's state.
    for (std::size_t p = 0; p < order.size(); ++p) {
      saturated_inputs_ += host_->admit(&samples[p * inputs], Use::learning);
    }
  }

  Model model() override {
    const std::string state = simulation_.request(0, {}, state_section(checkpoint_).size());
    Model model = HostLearner(with_state_section(checkpoint_, state)).model();
    model.saturated_inputs = saturated_inputs_;
    return model;
  }

  void report(nlohmann::ordered_json& figures) override {
    figures["board"] = "rtl";
    figures["physical_neurons"] = physical_neurons_;
    if (patches_ == 0) return;
    const std::uint64_t cycles = (simulation_.cycles() - idle_cycles_ + patches_ / 2) / patches_;
    figures["cycles_per_patch"] = cycles;
    note(fmt::format("the simulated hardware took {} cycles per patch, updates included", cycles));
  }

 private:
  HostLearner host_;  ///< stays at the start
  std::string checkpoint_;
  Simulation simulation_;
  std::uint64_t idle_cycles_;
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
