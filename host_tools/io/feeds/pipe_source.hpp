#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <vector>

#include "host_tools/io/files/element.hpp"
#include "host_tools/io/readers/signal_source.hpp"
#include "host_tools/numerics/pca/whitening.hpp"

namespace qcortex::host {

/// Whether `path` is "-", a FIFO or a device: something that can be read only once.
bool is_pipe(const std::string& path);

/// Rows of float32 as they arrive: qcortex's own stream, or bare rows of `dim` values.
class PipeSource final : public SignalSource {
 public:
  /// Reads the header, if there is one. `path` may be "-". Rows of another `element` can be
  /// taken only with `arrived_exact`.
  PipeSource(const std::string& path, int dim, Element element = float32_element);

  const SignalInfo& info() const override { return info_; }
  /// Whether it is qcortex's own stream, which is white.
  bool has_header() const { return has_header_; }
  bool broke_off() const { return broke_off_; }
  /// The one in the header, or null.
  const std::shared_ptr<const Whitening>& whitening() const { return whitening_; }

  /// Waits for one row, and gives up to `most`. It gives none at the end, where a cut row is
  /// reported, or once the program is interrupted. The rows before a NaN come before its refusal.
  RowsView arrived(Eigen::Index most) { return take(1, most); }
  /// The same in double precision, with any NaN and infinity left in.
  MatrixView arrived_exact(Eigen::Index most);

  RowsView next(Eigen::Index most) override { return take(most, most); }
  MatrixView next_exact(Eigen::Index most) override;
  /// Refused.
  void seek(std::uint64_t row) override;

 private:
  void read_header(int dim);
  RowsView take(Eigen::Index least, Eigen::Index most);
  /// Reads until `least` bytes are waiting or no more will come, and never past `most`.
  void fill(std::size_t least, std::size_t most);
  std::string_view waiting() const { return {buffer_.data() + begin_, end_ - begin_}; }
  void report_end();

  SignalInfo info_;
  Element element_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  int descriptor_ = 0;
  bool has_header_ = false;
  std::shared_ptr<const Whitening> whitening_;
  std::uint64_t promised_ = 0;
  std::uint64_t delivered_ = 0;
  bool ended_ = false;
  bool broke_off_ = false;
  std::vector<char> buffer_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  Matrix exact_;
};

}  // namespace qcortex::host
