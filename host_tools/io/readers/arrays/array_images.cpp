#include "host_tools/io/readers/arrays/stored_array.hpp"
#include "host_tools/io/readers/images/pixels.hpp"

namespace qcortex::host {
namespace {

enum Axis : std::uint8_t { count, height, width, colour };

constexpr std::uint64_t most_colours = 4;

Rows image_at(const StoredArray& stack, const ArrayBytes& bytes, std::uint64_t index, int bands) {
  // Follow the axis along which the pixels lie closest, and turn the image afterwards.
  const bool by_columns = stack.strides[height] < stack.strides[width];
  const Axis across = by_columns ? width : height;
  const Axis along = by_columns ? height : width;
  const PixelFormat format{stack.element, stack.shape[colour], 1, stack.strides[along],
                           stack.strides[colour]};
  Rows pixels(stack.shape[across], stack.shape[along] * bands);
  for (Eigen::Index line = 0; line < pixels.rows(); ++line) {
    const std::uint64_t first = index * stack.strides[count] + line * stack.strides[across];
    bytes.file->will_read(stack.shape[along] * format.pixel_step * format.channels *
                          stack.element.size);
    to_pixels(format, bytes.data + first * stack.element.size, bands, row_of(pixels, line));
  }
  bytes.file->release();
  return upright(std::move(pixels), by_columns ? last_flip + 1 : 1, bands);
}

}  // namespace

ImageFile array_images(StoredArray array, int bands) {
  if (array.shape.size() == 3) {  // no stack is three or four pixels wide
    const bool one_colour_image = array.shape[2] == 3 || array.shape[2] == most_colours;
    const Axis added =
        one_colour_image && array.shape[0] > most_colours && array.shape[1] > most_colours ? count
                                                                                           : colour;
    array.shape.insert(array.shape.begin() + added, 1);
    array.strides.insert(array.strides.begin() + added, 0);
  }
  if (array.shape[colour] > most_colours) {
    fail("{} has 4 axes, but its colour axis has {} entries, not 1 to {}", array.name,
         array.shape[colour], most_colours);
  }
  check_image_size(array.shape[height], array.shape[width], array.name);
  return indexed_images(array.name, array.shape[count], bands, [array, bands] {
    return [array, bands, bytes = array.load()](std::uint64_t index, const std::string& name) {
      Rows pixels = image_at(array, bytes, index, bands);
      check_finite(pixels, name);
      return pixels;
    };
  });
}

}  // namespace qcortex::host
