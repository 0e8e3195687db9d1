#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "host_tools/io/writers/row_writer.hpp"
#include "host_tools/numerics/pca/whitening.hpp"

namespace qcortex::host {

/// What `qcortex stream -o -` starts with. A whitening file follows, and then float32 rows.
struct WireHeader {
  std::array<char, 8> magic = {'\x89', 'Q', 'C', 'O', 'R', 'T', 'E', 'X'};
  std::uint32_t version = 1;
  std::uint32_t inputs = 0;
  std::uint64_t patches = 0;  ///< 0 if unknown
  std::uint64_t whitening_bytes = 0;
};
static_assert(sizeof(WireHeader) == 32);

/// Writes the stream to standard output. `whitening` may be null.
std::unique_ptr<RowWriter> open_wire_writer(int inputs, std::uint64_t patches,
                                            const Whitening* whitening);

}  // namespace qcortex::host
