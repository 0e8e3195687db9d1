#include <algorithm>
#include <climits>
#include <cstring>

#include "host_tools/io/readers/arrays/mat_elements.hpp"
#include "host_tools/io/readers/arrays/mat_file.hpp"

namespace qcortex::host {
namespace {

constexpr std::uint64_t slab_bytes = std::uint64_t{16} << 20;

/// HDF5 cuts long columns into chunks. Unpacking them row by row reads each chunk once.
bool unpacks_by_rows(const Shape& shape) { return shape.size() == 2 && shape[0] > shape[1]; }

std::uint64_t size_in_bytes(const Shape& shape, Element element) {
  std::uint64_t size = element.size;
  for (const std::uint64_t extent : shape) {
    if (__builtin_mul_overflow(size, extent, &size)) return UINT64_MAX;
  }
  return size;
}

std::string to_row_major(const std::string& values, std::size_t rows, std::size_t element_size) {
  const std::size_t columns = values.size() / element_size / rows;
  std::string turned(values.size(), 0);
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t column = 0; column < columns; ++column) {
      std::memcpy(&turned[(row * columns + column) * element_size],
                  &values[(column * rows + row) * element_size], element_size);
    }
  }
  return turned;
}

void copy_in_slabs(const MatFile& file, std::size_t index, Spool& into) {
  const Shape& shape = file.variables()[index].shape;
  const Element element = file.element(index);
  const std::size_t axis = unpacks_by_rows(shape) ? 0 : shape.size() - 1;
  const std::uint64_t step = slab_bytes / (size_in_bytes(shape, element) / shape[axis]) + 1;
  std::vector<int> start(shape.size());
  std::vector<int> size(shape.begin(), shape.end());
  for (std::uint64_t first = 0; first < shape[axis]; first += step) {
    start[axis] = static_cast<int>(first);
    size[axis] = static_cast<int>(std::min(step, shape[axis] - first));
    const std::string slab = file.read(index, start, size);
    into.write(axis == 0 ? to_row_major(slab, size[0], element.size) : slab);
  }
}

void copy_in_runs(const MatFile& file, Spool& into) {
  const std::uint64_t count = size_in_bytes(file.variables()[0].shape, uint8_element);
  const std::uint64_t step = slab_bytes / file.element(0).size;
  for (std::uint64_t first = 0; first < count; first += step) {
    into.write(
        file.read_run(0, static_cast<int>(first), static_cast<int>(std::min(step, count - first))));
  }
}

struct MatVariable {
  std::string path;
  std::string name = {};
  std::size_t index = 0;
  std::uint64_t bytes = 0;
  bool version_5 = false;

  ArrayBytes unpack() const {
    Spool values(name, bytes);
    if (version_5) {
      Spool alone(name, 2 * bytes);
      MatElements(path).extract(index, alone);
      copy_in_runs(MatFile(alone.path(), path), values);
    } else {
      copy_in_slabs(MatFile(path, path), index, values);
    }
    return values.map();
  }
};

/// A stack has its count last in MATLAB and first in NumPy, and MATLAB has no 1-D arrays.
void use_numpy_axes(StoredArray& array) {
  if (array.shape.size() == 3) {
    array.shape.insert(array.shape.end() - 1, 1);
    array.strides.insert(array.strides.end() - 1, 0);
  }
  if (array.shape.size() == 4) {
    std::rotate(array.shape.begin(), array.shape.end() - 1, array.shape.end());
    std::rotate(array.strides.begin(), array.strides.end() - 1, array.strides.end());
  } else if (array.shape.size() == 2 && array.shape[0] == 1) {
    array.shape = {array.shape[1]};
    array.strides = {1};
  }
}

}  // namespace

InputFile open_mat(const std::string& path, const InputSettings& settings) {
  const MatFile file(path, path);
  MatVariable variable{.path = path, .version_5 = file.is_version_5()};
  if (variable.version_5) const MatElements whole(path);
  variable.index = choose_variable(file.variables(), settings.variable, path);
  variable.name = fmt::format("'{}' in {}", file.variables()[variable.index].name, path);
  const Shape& shape = file.variables()[variable.index].shape;
  const NpyArray layout{
      file.element(variable.index), shape, variable.version_5 || !unpacks_by_rows(shape), {}};
  variable.bytes = size_in_bytes(shape, layout.element);
  if (variable.version_5 && variable.bytes / layout.element.size > INT_MAX) {
    fail("{} has more values than a version 5 file can hold", variable.name);
  }

  StoredArray array =
      stored_array(variable.name, layout, unpacked_once([variable] { return variable.unpack(); }));
  use_numpy_axes(array);
  return open_array(std::move(array), settings);
}

}  // namespace qcortex::host
