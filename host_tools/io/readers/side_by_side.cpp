#include "host_tools/io/readers/columns.hpp"
#include "host_tools/io/readers/eeg/markers.hpp"
#include "host_tools/io/readers/signal_file.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

class SideBySideReader final : public SignalReader {
 public:
  explicit SideBySideReader(const std::vector<SignalFile>& files) {
    for (const SignalFile& file : files) {
      names_.push_back(file.info.name);
      readers_.push_back(file.open());
    }
  }

  Eigen::Index read(double* into, Eigen::Index most) override {
    Eigen::Map<Matrix> rows(into, most, std::ssize(readers_));
    Vector channel(most);
    Eigen::Index count = 0;
    for (Eigen::Index column = 0; column < rows.cols(); ++column) {
      const Eigen::Index got = readers_[column]->read(channel.data(), most);
      if (column > 0 && got != count) {
        fail("files of one channel are read side by side, but {} and {} differ in length",
             names_.front(), names_[column]);
      }
      count = got;
      rows.col(column).head(count) = channel.head(count);
    }
    return count;
  }

  std::uint64_t seek(std::uint64_t row) override {
    for (const auto& reader : readers_) row = reader->seek(row);
    return row;
  }

 private:
  std::vector<std::string> names_;
  std::vector<std::unique_ptr<SignalReader>> readers_;
};

}  // namespace

SignalFile side_by_side(std::vector<SignalFile> files) {
  const SignalInfo& first = files.front().info;
  SignalInfo info{.name = first.name,
                  .columns = checked_channels(files.size(), "the list of inputs"),
                  .rows = first.rows,
                  .sample_rate = first.sample_rate,
                  .implied_rate = first.implied_rate,
                  .breaks = first.breaks,
                  .eeg = first.eeg};
  for (const SignalFile& file : files)
    info.bad.insert(info.bad.end(), file.info.bad.begin(), file.info.bad.end());
  sort_events(info);
  return {info, [files = std::move(files)] { return std::make_unique<SideBySideReader>(files); }};
}

}  // namespace qcortex::host
