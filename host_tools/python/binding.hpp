#pragma once

// What the files of the Python module share.

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <optional>
#include <string>
#include <vector>

#include "host_tools/io/readers/signal_source.hpp"
#include "host_tools/support/feedback.hpp"
#include "host_tools/support/matrix.hpp"

namespace qcortex::host::python {

namespace py = pybind11;

/// NumPy makes one of these from any array, and copies only if the type or the layout differs.
template <class Scalar>
using Array = py::array_t<Scalar, py::array::c_style | py::array::forcecast>;

/// Refuses anything but two axes. The view lasts as long as `array`.
MatrixView matrix_of(const Array<double>& array);
RowsView matrix_of(const Array<float>& array);

/// An array that takes over `matrix`.
Array<double> to_array(Matrix matrix);

/// `options[key]`, unless that is missing or None.
template <class Value>
std::optional<Value> option(const py::dict& options, const char* key) {
  if (!options.contains(key) || options[key].is_none()) return {};
  return options[key].cast<Value>();
}

/// The callbacks of one call from Python: notes are appended to `notes`, and each report of
/// progress lets Ctrl-C raise KeyboardInterrupt. They take the GIL themselves.
Callbacks python_callbacks(py::handle notes);

/// The result of `work`, during which other Python threads run.
template <class Work>
auto without_gil(Work work) {
  const py::gil_scoped_release release;
  return work();
}

// Each is defined in the file of its name, and called in module.cpp.
void bind_ica(py::module_& module);
void bind_online(py::module_& module);

}  // namespace qcortex::host::python
