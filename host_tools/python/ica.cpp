// The estimator for qcortex/_ica.py. A Model never changes, so threads and clones may share one.

#include <nlohmann/json.hpp>

#include <functional>
#include "host_tools/io/files/npz.hpp"
#include "host_tools/io/patches/patch_sampler.hpp"
#include "host_tools/io/readers/inputs.hpp"
#include "host_tools/io/readers/memory.hpp"
#include "host_tools/model/estimator.hpp"
#include "host_tools/model/numbering.hpp"
#include "host_tools/numerics/pca/whitening.hpp"
#include "host_tools/python/binding.hpp"
#include "host_tools/support/error.hpp"

PYBIND11_MAKE_OPAQUE(qcortex::host::ImageSource)

namespace qcortex::host::python {
namespace {

LearnSettings settings_of(const py::dict& options) {
  using Texts = std::vector<std::string>;
  LearnSettings settings;
  settings.rule.precision = option<std::string>(options, "precision");
  settings.rule.objective = option<std::string>(options, "objective");
  settings.rule.bits = option<Texts>(options, "bits").value_or(Texts{});
  settings.rule.seed = option<std::uint32_t>(options, "seed");
  settings.most_patches = option<std::uint64_t>(options, "most_patches");
  settings.feed.input.colour = option<bool>(options, "colour").value_or(false);
  settings.feed.pca.components = option<int>(options, "components");
  settings.feed.pca.side = option<int>(options, "patch_size");
  settings.feed.pca.highpass = option<double>(options, "highpass");
  settings.feed.pca.sample_rate = option<double>(options, "sample_rate");
  return settings;
}

Machine machine_of(const py::dict& options) {
  return {.threads = option<int>(options, "threads").value_or(1)};
}

/// What `work` leaves in an estimator that starts from `start`, or from nothing.
template <class Work>
Model learned(const Model* start, const py::dict& options, const py::list& notes, Work work) {
  Estimator estimator =
      start != nullptr
          ? Estimator(*start, machine_of(options), python_callbacks(notes))
          : Estimator(settings_of(options), machine_of(options), python_callbacks(notes));
  without_gil([&] { work(estimator); });
  return estimator.model();
}

/// What `work` makes of `rows` with an estimator that holds `model`.
template <class Work>
Array<double> applied(const Model& model, const Array<double>& rows, int threads, Work work) {
  const py::list notes;
  const Estimator estimator(model, {.threads = threads}, python_callbacks(notes));
  const MatrixView view = matrix_of(rows);
  return to_array(without_gil([&] { return std::invoke(work, estimator, view); }));
}

Model fit(const py::array& samples, const py::dict& options, const py::list& notes) {
  const auto fit_on = [&](const auto& array) {
    const auto rows = matrix_of(array);
    return learned(nullptr, options, notes, [&](Estimator& estimator) { estimator.fit(rows); });
  };
  return py::isinstance<py::array_t<float>>(samples) ? fit_on(Array<float>(samples))
                                                     : fit_on(Array<double>(samples));
}

/// Arrays of height x width x 1 or 3, or else paths. With neither, the built-in photographs.
ImageSource images_of(const std::vector<Array<float>>& arrays,
                      const std::vector<std::string>& paths, bool colour) {
  if (!paths.empty()) {
    Inputs inputs = open_inputs(paths, {.colour = colour});
    if (inputs.signals) fail("{} holds signals, not images", inputs.signals->info().name);
    return std::move(inputs.images);
  }
  if (arrays.empty() && colour) fail("the built-in photographs are grey");
  if (arrays.empty()) return built_in_photographs();
  std::vector<Image> images;
  for (const Array<float>& array : arrays) {
    const RowsView pixels(array.data(), array.shape(0), array.shape(1) * array.shape(2));
    images.push_back({"", pixels, static_cast<int>(array.shape(2))});
  }
  return images_in_memory(images, colour ? 3 : 1);
}

Matrix draw_patches(const ImageSource& images, int count, int side, std::uint32_t seed) {
  PatchSampler sampler(images, side, seed, 1);
  Matrix patches(count, side * side * sampler.bands());
  const Eigen::RowVectorXf no_shift = Eigen::RowVectorXf::Zero(patches.cols());
  Eigen::RowVectorXf patch(patches.cols());
  Eigen::Index done = 0;
  sampler.draw(0, count, [&](std::span<const Spot> spots) {
    for (const Spot& spot : spots) {
      cut_patch(spot, side, no_shift.data(), patch.data());
      patches.row(done++) = patch.cast<double>();
    }
  });
  return patches;
}

py::dict attributes(const Model& model) {
  const Estimator estimator(model);
  py::dict all;
  all["weights"] = to_array(model.weights);
  all["steps"] = to_array(model.steps);
  all["filters"] = to_array(model.whitening ? model.filters() : model.weights);
  all["patterns"] = to_array(estimator.patterns());
  all["variance_shares"] = to_array(variance_shares(model).transpose());
  all["settings"] = describe(model.design).dump();
  all["weight_fraction"] = int{WeightFormat::fraction};
  all["patches"] = model.counters.patches;
  all["finished"] = model.finished();
  if (const auto& whitening = model.whitening) {
    all["mean"] = to_array(whitening->mean.transpose());
    all["whitening"] = to_array(whitening->whitening);
    all["basis"] = to_array(model.basis());
    all["patch_size"] = whitening->side;
    all["samples"] = whitening->samples;
  }
  return all;
}

}  // namespace

void bind_ica(py::module_& module) {
  py::class_<ImageSource>(module, "Images")
      .def(py::init([](const std::vector<Array<float>>& arrays,
                       const std::vector<std::string>& paths, bool colour, const py::list& notes) {
        const Callbacks callbacks = python_callbacks(notes);
        const CallbackScope scope(callbacks);
        return images_of(arrays, paths, colour);
      }))
      .def("patches", [](const ImageSource& images, int count, int side, std::uint32_t seed,
                         const py::list& notes) {
        const Callbacks callbacks = python_callbacks(notes);
        const CallbackScope scope(callbacks);
        return to_array(without_gil([&] { return draw_patches(images, count, side, seed); }));
      });

  py::class_<Model>(module, "Model")
      .def("attributes", attributes)
      .def("save", [](const Model& model, const std::string& path) { Estimator(model).save(path); })
      .def("transform",
           [](const Model& model, const Array<double>& samples, int threads) {
             return applied(model, samples, threads, &Estimator::transform);
           })
      .def("inverse_transform",
           [](const Model& model, const Array<double>& sources, int threads) {
             return applied(model, sources, threads, &Estimator::inverse_transform);
           })
      .def("clean",
           [](const Model& model, const Array<double>& samples, const std::vector<int>& left_out,
              bool only, int threads) {
             const Selection selection{.left_out = left_out, .only = only};
             return applied(model, samples, threads,
                            [&](const Estimator& estimator, MatrixView rows) {
                              return estimator.clean(rows, selection);
                            });
           })
      .def(
          py::pickle([](const Model& model) { return py::bytes(model_archive(model).serialize()); },
                     [](const py::bytes& bytes) {
                       return read_model(Npz::parse(std::string_view(bytes), "the pickle"));
                     }));

  module.def("load", load_model);
  module.def("fit", fit);
  module.def("fit_images", [](const ImageSource& images, const py::dict& options,
                              const py::list& notes) {
    return learned(nullptr, options, notes, [&](Estimator& estimator) { estimator.fit(images); });
  });
  module.def("partial_fit", [](const Model* start, const Array<double>& samples,
                               const py::dict& options, const py::list& notes) {
    const MatrixView rows = matrix_of(samples);
    return learned(start, options, notes,
                   [&](Estimator& estimator) { estimator.partial_fit(rows); });
  });
}

}  // namespace qcortex::host::python
