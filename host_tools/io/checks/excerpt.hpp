#pragma once

#include <cstdint>
#include <vector>

#include "host_tools/io/readers/signal_source.hpp"
#include "host_tools/support/feedback.hpp"

namespace qcortex::host {

/// Appends rows that begin no earlier than the last stretch, and joins what touches.
void append(Stretches& stretches, Stretch rows);
/// The same rows, in order and without overlaps.
Stretches united(Stretches stretches);
std::uint64_t rows_in(const Stretches& stretches);

/// What a block of rows is sized for: to stay in the cache, or to be worth sharing out.
enum class Reach { cache, threads };
Eigen::Index block_rows(const SignalSource& source, Reach reach);

/// Calls `visit(block, first)` for each block, from the first row to the last.
template <class View, class Visit>
void for_each_block(SignalSource& source, View (SignalSource::*read)(Eigen::Index),
                    const Visit& visit, Reach reach = Reach::cache) {
  const Eigen::Index block = block_rows(source, reach);
  Progress progress("reading", source.info().rows.value_or(0));
  source.seek(0);
  for (std::uint64_t first = 0;;) {
    const View rows = (source.*read)(block);
    if (rows.rows() == 0) return;
    visit(rows, first);
    progress.show(first += rows.rows());
  }
}

/// A source of known length, which must outlive it, less some stretches. At first it has every row.
class Excerpt final : public SignalSource {
 public:
  explicit Excerpt(SignalSource& whole) : whole_(whole), info_(whole.info()) {}

  /// Takes out `stretches` of this excerpt, and goes to row 0. Gives them back as rows of the
  /// whole source. A long one leaves a break.
  Stretches leave_out(const Stretches& stretches);
  /// Where a row of this excerpt is in the whole source.
  std::uint64_t in_whole(std::uint64_t row) const;

  const SignalInfo& info() const override { return info_; }
  RowsView next(Eigen::Index most) override;
  MatrixView next_exact(Eigen::Index most) override;
  bool holds_floats() const override { return whole_.holds_floats(); }
  void seek(std::uint64_t row) override;

 private:
  /// How many gaps lie before this row of the excerpt.
  std::size_t gaps_before(std::uint64_t row) const;
  /// The rows from this one to the next gap, or `most`.
  std::uint64_t unbroken(std::uint64_t row, std::uint64_t most) const;
  template <class Dense>
  Eigen::Map<const Dense> take(Eigen::Index most, Dense& joined,
                               Eigen::Map<const Dense> (SignalSource::*read)(Eigen::Index));

  SignalSource& whole_;
  SignalInfo info_;
  Stretches gaps_;                    ///< in the whole source
  std::vector<std::uint64_t> seams_;  ///< the row of the excerpt that follows each gap
  std::uint64_t row_ = 0;
  Rows singles_;
  Matrix doubles_;
};

}  // namespace qcortex::host
