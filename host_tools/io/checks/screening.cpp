#include "host_tools/io/checks/screening.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "host_tools/io/checks/frozen.hpp"
#include "host_tools/io/checks/glitches.hpp"
#include "host_tools/io/readers/stored_signals.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

using Eigen::Index;

/// Such as "12 frozen rows (rows 7, 20 to 30)", counted from 1.
std::string describe(const Stretches& stretches, std::string_view kind) {
  constexpr std::size_t most_named = 8;
  std::string places;
  for (std::size_t i = 0; i < std::min(stretches.size(), most_named); ++i) {
    const auto [first, count] = stretches[i];
    places += fmt::format("{}{}", i == 0 ? "" : ", ", first + 1);
    if (count > 1) places += fmt::format(" to {}", first + count);
  }
  const std::uint64_t rows = rows_in(stretches);
  return fmt::format("{0} {1} row{2} (row{2} {3}{4})", rows, kind, rows == 1 ? "" : "s", places,
                     stretches.size() > most_named ? ", ..." : "");
}

/// A glance that no frozen run escapes.
template <class View>
bool repeats_values(const View& rows) {
  for (Index i = 3; i < rows.rows(); i += 8) {
    const auto row = rows.row(i).array();
    const auto moves =
        (row - rows.row(i - 1).array()).abs() + (row - rows.row(i - 3).array()).abs();
    if (moves.minCoeff() == 0) return true;
  }
  return false;
}

}  // namespace

Screening::Screening(std::unique_ptr<SignalSource> source, int threads)
    : source_(source->info().rows ? std::move(source) : store_signals(*source)),
      excerpt_(*source_),
      threads_(threads) {
  if (length() == 0) fail("{} holds no samples", source_->info().name);
  leave_out(source_->info().bad, "marked bad");
  if (length() == 0) fail("all of {} is marked bad", source_->info().name);
  leave_out_gaps();
}

SignalSource& Screening::rows() {
  if (highpass_) return *highpass_;
  return excerpt_;
}

void Screening::leave_out_gaps() {
  Stretches gaps;
  Eigen::Array<Index, 1, Eigen::Dynamic> missing;
  missing.setZero(source_->info().columns);
  double squares = 0;
  for_each_block(excerpt_, &SignalSource::next_stored,
                 [&](const AnyRows& block, std::uint64_t first) {
                   const double more = sum_of_squares(block);
                   squares += more;
                   block.visit([&](const auto& rows) {
                     may_be_frozen_ = may_be_frozen_ || std::isnan(more) || repeats_values(rows);
                     if (!std::isnan(more)) return;
                     missing += rows.array().isNaN().colwise().count();
                     for (Index i = 0; i < rows.rows(); ++i) {
                       if (rows.row(i).hasNaN()) append(gaps, {first + i, 1});
                     }
                   });
                 });
  mean_square_ = squares / static_cast<double>(length()) / source_->info().columns;
  if (Index column = 0; rows_in(gaps) == length()) {
    const Index most = missing.maxCoeff(&column);
    fail("every row of {} has NaN, and column {} has it in {} rows; `columns` chooses the channels",
         source_->info().name, column + 1, most);
  }
  leave_out(gaps, "incomplete");
}

void Screening::leave_out_frozen() {
  if (std::exchange(may_be_frozen_, false)) leave_out(find_frozen(excerpt_), "frozen");
}

void Screening::leave_out_faults() {
  leave_out_frozen();
  if (std::exchange(may_have_glitches_, false)) {
    leave_out(find_glitches(rows(), threads_), "far outlying");
  }
}

void Screening::leave_out_faults_and_drift(int block) {
  leave_out_faults();  // first, or the filter would smear them
  if (block == 0) return;
  highpass_.emplace(excerpt_, block);
  may_have_glitches_ = true;  // smaller ones, which the drift hid
  leave_out_faults();
}

void Screening::leave_out(const Stretches& stretches, std::string_view kind) {
  if (stretches.empty()) return;
  mean_square_.reset();
  note(fmt::format("{}: left out {}", source_->info().name,
                   describe(excerpt_.leave_out(stretches), kind)));
}

}  // namespace qcortex::host
