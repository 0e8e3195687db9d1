#include "host_tools/io/writers/row_writer.hpp"

#include <charconv>
#include <future>
#include <numeric>
#include <utility>
#include <vector>

#include "host_tools/io/files/npy.hpp"
#include "host_tools/io/files/output_file.hpp"
#include "host_tools/io/readers/text.hpp"
#include "host_tools/support/csv.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

class ArrayWriter final : public RowWriter {
 public:
  ArrayWriter(const std::string& path, Shape shape) : file_(path), shape_(std::move(shape)) {
    file_.write(npy_header(float32_element, shape_));
  }

  void write(RowsView rows) override {
    file_.write(bytes_of(rows));
    values_ += rows.size();
  }

  void reveal() override { counted().reveal(); }
  void commit() override { counted().commit(); }

 private:
  /// The file, once its header states what it holds.
  OutputFile& counted() {
    const std::uint64_t count =
        std::accumulate(shape_.begin() + 1, shape_.end(), values_, std::divides{});
    if (std::exchange(shape_.front(), count) != count)
      file_.rewrite_start(npy_header(float32_element, shape_));
    return file_;
  }

  OutputFile file_;
  Shape shape_;
  std::uint64_t values_ = 0;
};

class TableWriter final : public RowWriter {
 public:
  TableWriter(const std::string& path, const std::vector<std::string>& names, char separator)
      : file_(path), separator_(separator) {
    std::string header;
    for (const std::string& name : names) header += csv_text(name) + separator;
    if (!header.empty()) header.back() = '\n';
    file_.write(header);
  }

  void write(RowsView rows) override {
    constexpr std::size_t longest_cell = 16;  // such as -1.23456789e-10 and its separator
    text_.resize(rows.size() * longest_cell);
    char* end = text_.data();
    for (Eigen::Index row = 0; row < rows.rows(); ++row) {
      for (const float value : rows.row(row)) {
        end = std::to_chars(end, end + longest_cell, value).ptr;
        *end++ = separator_;
      }
      end[-1] = '\n';
    }
    file_.write({text_.data(), end});
  }

  void reveal() override { file_.reveal(); }
  void commit() override { file_.commit(); }

 private:
  OutputFile file_;
  char separator_;
  std::string text_;
};

class ChangingWriter final : public RowWriter {
 public:
  ChangingWriter(std::unique_ptr<RowWriter> file, std::function<Rows(RowsView)> change)
      : file_(std::move(file)), change_(std::move(change)) {}

  void write(RowsView rows) override { file_->write(view(change_(rows))); }
  void reveal() override { file_->reveal(); }
  void commit() override { file_->commit(); }

 private:
  std::unique_ptr<RowWriter> file_;
  std::function<Rows(RowsView)> change_;
};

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

void RowWriter::write_exact(MatrixView rows) {
  Rows singles(rows.rows(), rows.cols());
  convert(float64_element, bytes_of(rows).data(), 1, std::span(singles.data(), singles.size()));
  write(view(singles));
}

std::unique_ptr<RowWriter> open_array_writer(const std::string& path, Shape shape) {
  return std::make_unique<ArrayWriter>(path, std::move(shape));
}

std::unique_ptr<RowWriter> open_row_writer(const std::string& path, const SignalInfo& layout) {
  const std::string extension = extension_of(path);
  if (extension == ".npy")
    return open_array_writer(path, {layout.rows.value_or(0), std::uint64_t(layout.columns)});
  if (extension == ".csv") return std::make_unique<TableWriter>(path, layout.column_names, ',');
  if (extension == ".tsv") return std::make_unique<TableWriter>(path, layout.column_names, '\t');
  if (extension == ".wav") return open_wav_writer(path, layout);
  fail("cannot tell which format to write to {}; end its name in .npy, .csv, .tsv or .wav", path);
}

std::unique_ptr<RowWriter> open_recording_writer(const std::string& path, SignalInfo info) {
  const std::string extension = extension_of(path);
  const Origin& origin = info.origin;
  if (is_one_of(extension, {".edf", ".bdf", ".set"})) {
    const std::string own = extension_of(origin.path);
    if (extension != (own == ".rec" ? ".edf" : own)) {
      fail("{} can be written only from one input in the same format; write .npy, .csv or .tsv",
           path);
    }
    return extension == ".set" ? open_eeglab_writer(path, origin) : open_edf_writer(path, origin);
  }
  if (std::ranges::is_sorted(origin.order)) return open_row_writer(path, info);
  std::vector<std::size_t> order(info.columns);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t column) { return origin.order[column]; });
  pick_columns(info, order);
  return with_change(open_row_writer(path, info),
                     [order](RowsView rows) { return Rows(rows(Eigen::all, order)); });
}

std::unique_ptr<RowWriter> with_change(std::unique_ptr<RowWriter> file,
                                       std::function<Rows(RowsView)> change) {
  return std::make_unique<ChangingWriter>(std::move(file), std::move(change));
}

std::unique_ptr<RowWriter> in_background(std::unique_ptr<RowWriter> file, int threads) {
  return threads > 1 ? std::make_unique<BackgroundWriter>(std::move(file)) : std::move(file);
}

}  // namespace qcortex::host
