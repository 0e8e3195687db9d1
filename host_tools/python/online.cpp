// The estimator for qcortex/_online.py.

#include <functional>
#include <mutex>

#include "host_tools/model/live/online_estimator.hpp"
#include "host_tools/python/binding.hpp"

namespace qcortex::host::python {
namespace {

/// Unlike a Model it changes, so threads take turns at it.
class Follower {
 public:
  explicit Follower(OnlineEstimator estimator) : estimator_(std::move(estimator)) {}

  template <class Work>
  auto with(Work work) {
    return without_gil([&] {
      const std::scoped_lock turn(mutex_);
      return work(estimator_);
    });
  }

 private:
  std::mutex mutex_;
  OnlineEstimator estimator_;
};

std::unique_ptr<Follower> start(const Array<double>& first, const Model* model,
                                std::uint32_t memory, bool floating) {
  const MatrixView rows = matrix_of(first);
  const OnlineSettings settings{memory, floating};
  return std::make_unique<Follower>(model != nullptr
                                        ? OnlineEstimator(*model, are_counts(rows), settings)
                                        : OnlineEstimator(static_cast<int>(rows.cols()), settings));
}

std::unique_ptr<Follower> resume(const Model& model) {
  return std::make_unique<Follower>(OnlineEstimator::resume(model));
}

Model model_of(Follower& follower) { return follower.with(std::mem_fn(&OnlineEstimator::model)); }

Array<double> outputs_of(Follower& follower, const Array<double>& samples, bool learns, bool cleans,
                         const std::vector<int>& left_out, bool only) {
  const MatrixView rows = matrix_of(samples);
  OnlineEstimator::Outputs outputs{{.left_out = left_out, .only = only}, cleans};
  follower.with([&](OnlineEstimator& estimator) {
    learns ? estimator.partial_fit(rows, &outputs) : estimator.apply(rows, outputs);
  });
  return to_array(std::move(cleans ? outputs.cleaned : outputs.sources));
}

py::tuple unmixing_of(Follower& follower) {
  Unmixing latest = follower.with(std::mem_fn(&OnlineEstimator::unmixing));
  return py::make_tuple(to_array(std::move(latest.filters)), to_array(std::move(latest.patterns)),
                        to_array(latest.offsets.transpose()));
}

py::dict report_of(Follower& follower) {
  const auto [report, settings, floating] = follower.with([](const OnlineEstimator& estimator) {
    return std::tuple(estimator.tracker().report(), estimator.tracker().settings(),
                      estimator.floating());
  });
  using namespace py::literals;
  return py::dict("state"_a = name_of(report.state), "samples"_a = report.samples,
                  "changes"_a = report.changes, "memory"_a = report.memory,
                  "longest_memory"_a = settings.memory, "neurons"_a = settings.neurons,
                  "channels"_a = settings.channels, "floating"_a = floating);
}

std::vector<std::string> channel_states(const OnlineEstimator& estimator) {
  const Tracker& tracker = estimator.tracker();
  std::vector<std::string> states(tracker.settings().channels);
  for (int i = 0; i < std::ssize(states); ++i) states[i] = name_of(tracker.channel(i));
  return states;
}

}  // namespace

void bind_online(py::module_& module) {
  py::class_<Follower>(module, "Follower")
      .def(py::init(&start))
      .def(py::init(&resume))
      .def("learn",
           [](Follower& follower, const Array<double>& samples) {
             const MatrixView rows = matrix_of(samples);
             follower.with([&](OnlineEstimator& estimator) { estimator.partial_fit(rows); });
           })
      .def("outputs", outputs_of)
      .def("unmixing", unmixing_of)
      .def("report", report_of)
      .def("channel_states", [](Follower& follower) { return follower.with(channel_states); })
      .def("model", model_of)
      .def(
          py::pickle([](Follower& follower) { return py::make_tuple(model_of(follower)); },
                     [](const py::tuple& state) { return resume(state[0].cast<const Model&>()); }));
}

}  // namespace qcortex::host::python
