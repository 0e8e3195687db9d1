#include <filesystem>
#include <numeric>

#include "host_tools/io/files/output_check.hpp"
#include "host_tools/io/readers/arrays/mat_file.hpp"
#include "host_tools/io/readers/arrays/spool.hpp"
#include "host_tools/io/readers/eeg/eeglab.hpp"
#include "host_tools/io/writers/row_writer.hpp"

namespace qcortex::host {
namespace {

namespace fs = std::filesystem;

/// The samples go where the original has them: into a .fdt file, or into the dataset if they fit.
class EeglabWriter final : public ExactWriter {
 public:
  EeglabWriter(const std::string& path, Origin origin) : file_(path), origin_(std::move(origin)) {
    const EeglabFile original(origin_.path);
    const StoredArray samples = original.samples();
    rows_left_ = samples.shape[0];
    std::vector<std::size_t> all(samples.shape[1]);
    std::iota(all.begin(), all.end(), 0);
    original_ = array_columns(samples, all, /*gaps=*/true).open();
    all_channels_.resize(0, std::ssize(all));

    const bool doubles = samples.element == float64_element;
    const std::uint64_t size = rows_left_ * all.size() * (doubles ? sizeof(double) : sizeof(float));
    if (original.data_path().empty() && size < INT32_MAX - (1 << 27)) {
      doubles_ = doubles;
      spool_.emplace(path, 2 * size);
      return;
    }
    const std::string data_path = fs::path(path).replace_extension(".fdt");
    check_output(data_path, {original.data_path()});
    if (fs::exists(data_path) && !fs::exists(path)) {
      fail("{} would replace {}, which belongs to another dataset; choose another name", path,
           data_path);
    }
    data_file_.emplace(data_path);
  }

  void write_exact(MatrixView rows) override {
    all_channels_.resize(rows.rows(), Eigen::NoChange);
    original_->read(all_channels_.data(), rows.rows());
    all_channels_(Eigen::all, origin_.columns) = rows;
    rows_left_ -= rows.rows();
    const Rows singles = all_channels_.cast<float>();
    const std::string_view bytes = doubles_ ? bytes_of(all_channels_) : bytes_of(singles);
    if (spool_) spool_->write(bytes);
    if (data_file_) data_file_->write(bytes);
  }

  void commit() override {
    if (rows_left_ != 0)
      fail("cannot write {}: it needs every sample of {}", file_.path(), origin_.path);
    const Spool saved(file_.path(), 0);
    save_dataset(saved.path());
    const MappedFile bytes(saved.path());
    file_.write(bytes.bytes());
    if (data_file_) data_file_->commit();
    file_.commit();
  }

 private:
  void save_dataset(const std::string& path) const {
    EeglabFile dataset(origin_.path);
    const std::string data_name = data_file_ ? fs::path(data_file_->path()).filename() : "";
    const ArrayBytes samples = spool_ ? spool_->map() : ArrayBytes{};
    if (spool_) {
      const matvar_t& data = *dataset.field("data");
      set_numbers(dataset.field("data"), {data.dims, data.dims + data.rank}, doubles_,
                  samples.data);
    } else {
      set_text(dataset.field("data"), data_name);
    }
    set_text(dataset.field("datfile"), data_name);
    set_text(dataset.field("filename"), fs::path(file_.path()).filename());
    set_numbers(dataset.field("icaact"), {0, 0}, true, nullptr);  // EEGLAB computes these anew
    dataset.mat().save(path, file_.path());
  }

  OutputFile file_;
  Origin origin_;
  std::unique_ptr<SignalReader> original_;
  std::uint64_t rows_left_ = 0;
  Matrix all_channels_;
  bool doubles_ = false;
  std::optional<Spool> spool_;
  std::optional<OutputFile> data_file_;
};

}  // namespace

std::unique_ptr<RowWriter> open_eeglab_writer(const std::string& path, const Origin& origin) {
  return std::make_unique<EeglabWriter>(path, origin);
}

}  // namespace qcortex::host
