#include "host_tools/io/readers/arrays/stored_array.hpp"

#include <algorithm>

namespace qcortex::host {

StoredArray stored_array(std::string name, const NpyArray& layout,
                         std::function<ArrayBytes()> load) {
  Shape strides;
  for (std::size_t axis = 0; axis < layout.shape.size(); ++axis)
    strides.push_back(layout.stride(axis));
  return {std::move(name), layout.element, layout.shape, strides, std::move(load)};
}

InputFile open_array(StoredArray array, const InputSettings& settings) {
  if (!array.element.is_number()) fail("{} holds text, not numbers", array.name);
  if (std::ranges::count(array.shape, 0) > 0) fail("{} holds an empty array", array.name);
  const std::size_t axes = array.shape.size();
  if (axes == 1 || axes == 2) return array_signals(std::move(array), settings);
  if (axes == 3 || axes == 4) return array_images(std::move(array), settings.colour ? 3 : 1);
  fail("{} has {} axes; signals have 2, and a stack of images has 3", array.name, axes);
}

InputFile open_npy(const std::string& path, const InputSettings& settings) {
  const MappedFile file(path);
  const NpyArray layout = parse_npy(file.bytes(), path);
  const auto load = [path, size = file.bytes().size(),
                     offset = layout.data.data() - file.bytes().data()] {
    const auto again = std::make_shared<MappedFile>(path);
    if (again->bytes().size() != size) fail("{} changed while it was being read", path);
    return ArrayBytes{again, again->bytes().data() + offset};
  };
  return open_array(stored_array(path, layout, load), settings);
}

}  // namespace qcortex::host
