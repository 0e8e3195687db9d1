#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "host_tools/io/readers/signal_source.hpp"

namespace qcortex::host {

/// Such as "12 frozen rows (7, 20 to 30)", counted from 1.
std::string describe(const Stretches& stretches, std::string_view kind);

/// A source, which must outlive it, less some stretches. At first it has every row.
class Excerpt final : public SignalSource {
 public:
  explicit Excerpt(SignalSource& whole) : whole_(whole), info_(whole.info()) {}

  /// Takes out `stretches` of this excerpt, and goes to row 0. Gives
  /// them back as rows of the whole source.
  Stretches leave_out(const Stretches& stretches);

  const SignalInfo& info() const override { return info_; }
  RowsView next(Eigen::Index most) override;
  MatrixView next_exact(Eigen::Index most) override;
  void seek(std::uint64_t row) override;

 private:
  std::uint64_t in_whole(std::uint64_t row) const;
  template <class Dense>
  Eigen::Map<const Dense> take(Eigen::Index most, Dense& joined,
                               Eigen::Map<const Dense> (SignalSource::*read)(Eigen::Index));

  SignalSource& whole_;
  SignalInfo info_;
  Stretches gaps_;        ///< in order
  std::uint64_t at_ = 0;  ///< in the whole source
  Rows singles_;
  Matrix doubles_;
};

}  // namespace qcortex::host
