#include <algorithm>
#include <climits>
#include <cstring>

#include "host_tools/io/readers/arrays/mat_file.hpp"
#include "host_tools/io/readers/arrays/spool.hpp"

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

ArrayBytes unpack(const std::string& path, std::size_t index, Spool values) {
  const MatFile file = MatFile::inflated(path, index);
  file.is_version_5() ? copy_in_runs(file, values) : copy_in_slabs(file, index, values);
  return values.map();
}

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
  const std::size_t index = choose_variable(file.variables(), settings.variable, path);
  const std::string name = fmt::format("'{}' in {}", file.variables()[index].name, path);
  const Shape& shape = file.variables()[index].shape;
  const NpyArray layout{
      file.element(index), shape, file.is_version_5() || !unpacks_by_rows(shape), {}};
  const std::uint64_t bytes = size_in_bytes(shape, layout.element);
  if (file.is_version_5() && bytes / layout.element.size > INT_MAX) {
    fail("{} has more values than a version 5 file can hold", name);
  }
  const std::uint64_t room = file.is_version_5() ? 2 * bytes : bytes;  // for the inflated copy too
  StoredArray array = stored_array(name, layout, unpacked_once([=] {
                                     return unpack(path, index, {name, room});
                                   }));
  use_numpy_axes(array);
  return open_array(std::move(array), settings);
}

}  // namespace qcortex::host
