#include <doctest/doctest.h>

#include <cmath>
#include <vector>

#include "host_tools/studies/report/sheet.hpp"

#pragma GCC diagnostic ignored "-Wunused-function"
#ifndef __clang_analyzer__
#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#endif
#define STBI_ONLY_PNG
#include <stb_image.h>
#include "host_tools/io/writers/pictures.hpp"

using namespace qcortex::host;

namespace {

/// The first channel in the middle of each of `columns` x `rows` cells.
std::vector<int> cells(const Png& png, int columns, int rows) {
  int width = 0;
  int height = 0;
  int channels = 0;
  stbi_uc* pixels = stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(png.bytes.data()),
                                          png.bytes.size(), &width, &height, &channels, 0);
  REQUIRE(pixels != nullptr);
  CHECK(width * rows == height * columns);
  const int zoom = width / columns;
  std::vector<int> levels(columns * rows);
  for (int i = 0; i < columns * rows; ++i) {
    levels[i] =
        pixels[((i / columns * width + i % columns) * zoom + (width + 1) * (zoom / 2)) * channels];
  }
  stbi_image_free(pixels);
  return levels;
}

}  // namespace

TEST_CASE("each tile is scaled about grey, and one with nothing to show is grey") {
  const Matrix fields{{4, -4, 0, 1}, {0, 0, NAN, 0}, {-1e-9, 0, 0, 0}};
  CHECK(cells(field_sheet(fields, 2, 3), 8, 2) ==
        std::vector{255, 1, 255, 128, 128, 255, 1, 128, 128, 160, 255, 128, 128, 255, 128, 128});
  CHECK_THROWS(field_sheet(fields, 3));
}

TEST_CASE("a grey picture is clipped to black and white") {
  CHECK(cells(Png{encode_png(Rows{{-1, 0.2F}, {1, 7}}, 1, 8)}, 2, 2) ==
        std::vector{0, 51, 255, 255});
}

TEST_CASE("a heat map runs from blue through white to red") {
  CHECK(cells(heat_map(Matrix{{-2, 0, 2}}), 3, 1) == std::vector{33, 247, 178});
}
