#include "host_tools/io/writers/row_writer.hpp"

#include <future>
#include <utility>
#include <vector>

namespace qcortex::host {
namespace {

class BackgroundWriter final : public RowWriter {
 public:
  explicit BackgroundWriter(std::unique_ptr<RowWriter> file) : file_(std::move(file)) {}

  void write(RowsView rows) override {
    if (gathered_.size() >= values_worth_a_thread) {
      wait();
      std::swap(gathered_, writing_);
      gathered_.clear();
      job_ = std::async(std::launch::async, [this, columns = columns_] { put(writing_, columns); });
    }
    columns_ = rows.cols();
    gathered_.insert(gathered_.end(), rows.data(), rows.data() + rows.size());
  }

  void commit() override {
    wait();
    if (!gathered_.empty()) put(gathered_, columns_);
    file_->commit();
  }

 private:
  static constexpr std::size_t values_worth_a_thread = 1 << 19;

  void wait() {
    if (job_.valid()) job_.get();
  }

  void put(const std::vector<float>& values, Eigen::Index columns) {
    file_->write({values.data(), std::ssize(values) / columns, columns});
  }

  std::unique_ptr<RowWriter> file_;
  Eigen::Index columns_ = 0;
  std::vector<float> gathered_;
  std::vector<float> writing_;
  std::future<void> job_;  ///< last, so that it ends before what it uses is destroyed
};

}  // namespace

std::unique_ptr<RowWriter> in_background(std::unique_ptr<RowWriter> file, int threads) {
  return threads > 1 ? std::make_unique<BackgroundWriter>(std::move(file)) : std::move(file);
}

}  // namespace qcortex::host
