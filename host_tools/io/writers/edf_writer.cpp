#include <fmt/format.h>

#include <cmath>
#include <cstring>

#include "host_tools/io/readers/arrays/spool.hpp"
#include "host_tools/io/readers/eeg/edf_header.hpp"
#include "host_tools/io/writers/row_writer.hpp"
#include "host_tools/support/feedback.hpp"

namespace qcortex::host {
namespace {

/// The header states each signal's range, which is known only at the end. Until then the samples
/// wait in a spool, in the digital steps of the original but 32 bits wide.
class EdfWriter final : public ExactWriter {
 public:
  EdfWriter(const std::string& path, const Origin& origin)
      : file_(path), original_(origin.path), columns_(origin.columns) {}

  void write_exact(MatrixView rows) override {
    steps_.resize(rows.rows(), rows.cols());
    for (Eigen::Index column = 0; column < rows.cols(); ++column) {
      const EdfSignal signal = header_.signals[columns_[column]];
      for (Eigen::Index row = 0; row < rows.rows(); ++row) {
        const double step =
            signal.gain() == 0 ? 0 : std::rint(signal.to_digital(rows(row, column)));
        if (!(std::abs(step) <= INT32_MAX)) refuse_range(signal);
        steps_(row, column) = static_cast<std::int32_t>(step);
      }
    }
    spool_.write(bytes_of(steps_));
    rows_ += rows.rows();
  }

  void commit() override {
    if (rows_ != header_.records * samples_) {
      fail("cannot write {}: it needs every sample of {}", file_.path(), original_.path());
    }
    const ArrayBytes spooled = spool_.map();
    std::string bytes(original_.bytes().substr(0, header_.size));
    const EdfHeader wider = widened(spooled, bytes);
    file_.write(bytes);
    for (std::uint64_t index = 0; index < header_.records; ++index) {
      bytes = header_.record(original_.bytes(), index);
      const auto steps = record_of(spooled, index);
      for (Eigen::Index column = 0; column < steps.cols(); ++column) {
        const EdfSignal& before = header_.signals[columns_[column]];
        const EdfSignal& after = wider.signals[columns_[column]];
        const bool same =
            after.physical_min == before.physical_min && after.gain() == before.gain();
        for (Eigen::Index row = 0; row < steps.rows() && before.gain() != 0; ++row) {
          const std::int64_t step =
              same ? steps(row, column)
                   : std::llrint(after.to_digital(before.to_physical(steps(row, column))));
          std::memcpy(&bytes[before.offset + row * header_.sample_size], &step,
                      header_.sample_size);
        }
      }
      file_.write(bytes);
    }
    file_.commit();
  }

 private:
  using Steps = Eigen::Matrix<std::int32_t, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

  Eigen::Map<const Steps> record_of(const ArrayBytes& spooled, std::uint64_t index) const {
    const std::size_t count = samples_ * columns_.size();
    spooled.file->will_read(count * sizeof(std::int32_t));
    original_.will_read(header_.record_size);
    return {reinterpret_cast<const std::int32_t*>(spooled.data) + index * count,
            static_cast<Eigen::Index>(samples_), std::ssize(columns_)};
  }

  /// The header, with room for every new value. `bytes` change likewise.
  EdfHeader widened(const ArrayBytes& spooled, std::string& bytes) const {
    const double limit = 1 << (8 * header_.sample_size - 1);
    Eigen::RowVectorXi least = Eigen::RowVectorXi::Constant(std::ssize(columns_), INT32_MAX);
    Eigen::RowVectorXi most = -least;
    std::vector<bool> outgrown(columns_.size());
    for (std::uint64_t index = 0; index < header_.records; ++index) {
      const auto steps = record_of(spooled, index);
      const char* record = header_.record(original_.bytes(), index).data();
      for (Eigen::Index column = 0; column < steps.cols(); ++column) {
        const EdfSignal& signal = header_.signals[columns_[column]];
        const double low = std::max(signal.digital_min, -limit);
        const double high = std::min(signal.digital_max, limit - 1);
        for (Eigen::Index row = 0; row < steps.rows() && signal.gain() != 0; ++row) {
          const std::int32_t step = steps(row, column);
          least[column] = std::min(least[column], step);
          most[column] = std::max(most[column], step);
          // Recorders themselves overstep their stated range, and such samples stay as they are.
          if ((step < low || step > high) && step != header_.sample(record + signal.offset, row)) {
            outgrown[column] = true;
          }
        }
      }
    }
    EdfHeader wider = header_;
    std::vector<std::string> names;
    for (Eigen::Index column = 0; column < least.size(); ++column) {
      if (!outgrown[column]) continue;
      const EdfSignal& signal = header_.signals[columns_[column]];
      const auto [low, high] =
          std::minmax({signal.physical_min, signal.physical_max, signal.to_physical(least[column]),
                       signal.to_physical(most[column])});
      if (!wider.set_range(columns_[column], low, high, bytes)) refuse_range(signal);
      names.push_back(signal.label);
    }
    if (!names.empty()) {
      note(fmt::format("{}: widened the range of {} to hold the new values", file_.path(),
                       fmt::join(names, ", ")));
    }
    return wider;
  }

  [[noreturn]] void refuse_range(const EdfSignal& signal) const {
    fail("cannot write {}: '{}' has values that this format cannot hold; write .npy", file_.path(),
         signal.label);
  }

  OutputFile file_;
  MappedFile original_;
  std::vector<std::size_t> columns_;
  EdfHeader header_{original_.bytes(), original_.path()};
  std::size_t samples_ = header_.signals.at(columns_.front()).samples;
  Spool spool_{file_.path(), header_.records* samples_* columns_.size() * sizeof(std::int32_t)};
  Steps steps_;
  std::uint64_t rows_ = 0;
};

}  // namespace

std::unique_ptr<RowWriter> open_edf_writer(const std::string& path, const Origin& origin) {
  return std::make_unique<EdfWriter>(path, origin);
}

}  // namespace qcortex::host
