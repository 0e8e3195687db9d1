#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "host_tools/io/files/mapped_file.hpp"
#include "host_tools/io/files/npy.hpp"
#include "host_tools/io/readers/input_file.hpp"

namespace qcortex::host {

/// An array's elements, and the mapping that holds them.
struct ArrayBytes {
  std::shared_ptr<const MappedFile> file;
  const char* data = nullptr;
};

/// An array of numbers in a .npy, .npz or .mat file, with its axes in NumPy's order.
struct StoredArray {
  std::string name;
  Element element;
  Shape shape;
  Shape strides;  ///< in elements
  std::function<ArrayBytes()> load;
};

StoredArray stored_array(std::string name, const NpyArray& layout,
                         std::function<ArrayBytes()> load);

/// Signals for one or two axes, and images for three or four.
InputFile open_array(StoredArray array, const InputSettings& settings);

SignalFile array_signals(StoredArray array, const InputSettings& settings);
/// Of an array of samples x channels.
SignalFile array_columns(const StoredArray& array, const std::vector<std::size_t>& columns,
                         bool gaps);
ImageFile array_images(StoredArray array, int bands);

/// A named item in a .mat or .npz file.
struct Variable {
  std::string name;
  Shape shape = {};
  std::string obstacle = {};  ///< why it cannot serve, such as "a cell array"; empty if it can
};

/// The index of the variable named `wanted` or, if that is empty, of the only one that could be
/// meant: a matrix or a stack counts before vectors, and single numbers never do.
std::size_t choose_variable(const std::vector<Variable>& variables, const std::string& wanted,
                            const std::string& path);

}  // namespace qcortex::host
