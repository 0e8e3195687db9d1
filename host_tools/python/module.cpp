#include <memory>

#include "host_tools/python/binding.hpp"
#include "host_tools/support/error.hpp"
#include "host_tools/support/parallel.hpp"

namespace qcortex::host::python {
namespace {

template <class View, class Scalar>
View view_of(const Array<Scalar>& array) {
  if (array.ndim() != 2) fail("expected an array with 2 axes, not {}", array.ndim());
  return {array.data(), array.shape(0), array.shape(1)};
}

/// A message may quote a file name that is not UTF-8.
py::object text_of(std::string_view message) {
  return py::bytes(message.data(), message.size()).attr("decode")("utf-8", "replace");
}

}  // namespace

MatrixView matrix_of(const Array<double>& array) { return view_of<MatrixView>(array); }
RowsView matrix_of(const Array<float>& array) { return view_of<RowsView>(array); }

Array<double> to_array(Matrix matrix) {
  auto owned = std::make_unique<Matrix>(std::move(matrix));
  const py::capsule owner(owned.get(), [](void* kept) { delete static_cast<Matrix*>(kept); });
  const Matrix& kept = *owned.release();
  return Array<double>({kept.rows(), kept.cols()}, kept.data(), owner);
}

Callbacks python_callbacks(py::handle notes) {
  return {.note =
              [notes](std::string_view message) {
                const py::gil_scoped_acquire gil;
                notes.attr("append")(text_of(message));
              },
          .progress =
              [](const ProgressReport& report) {
                const py::gil_scoped_acquire gil;
                if (!report.ended && PyErr_CheckSignals() != 0) throw py::error_already_set();
              }};
}

PYBIND11_MODULE(_core, module) {
  // NOLINTNEXTLINE(performance-unnecessary-value-param): pybind11 fixes the signature
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      if (thrown) std::rethrow_exception(thrown);
    } catch (const Error& error) {
      PyErr_SetObject(PyExc_ValueError, text_of(error.what()).ptr());
    }
  });
  module.attr("__version__") = QCORTEX_VERSION;
  module.def("available_cores", available_cores);
  bind_ica(module);
  bind_online(module);
}

}  // namespace qcortex::host::python
