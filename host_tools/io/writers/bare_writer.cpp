
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <limits>
#include <optional>

#include "host_tools/io/files/output_file.hpp"
#include "host_tools/io/readers/text.hpp"
#include "host_tools/io/writers/row_writer.hpp"

namespace qcortex::host {
namespace {

template <class Value>
class BareWriter final : public ExactWriter {
 public:
  explicit BareWriter(const std::string& path) {
    if (path != "-") file_.emplace(path);
  }

  void write_exact(MatrixView rows) override {
    using Limits = std::numeric_limits<Value>;
    const Eigen::Map<const Eigen::ArrayXd> all(rows.data(), rows.size());
    if constexpr (Limits::is_integer) {
      values_ = all.rint().max(Limits::min()).min(Limits::max()).template cast<Value>();
    } else {
      values_ = all.cast<Value>();
    }
    const std::string_view bytes = bytes_of(values_);
    if (file_) return file_->write(bytes);
    if (write_all(STDOUT_FILENO, bytes)) return;
    if (errno == EPIPE) throw ReaderGone("the reader of standard output has ended");
    fail("cannot write standard output: {}", std::strerror(errno));
  }

  void reveal() override {
    if (file_) file_->reveal();
  }

  void commit() override {
    if (file_) file_->commit();
  }

 private:
  std::optional<OutputFile> file_;
  Eigen::Array<Value, Eigen::Dynamic, 1> values_;
};

}  // namespace

bool takes_bare_rows(const std::string& path) {
  return is_one_of(extension_of(path), {"", ".raw", ".bin", ".pcm"});
}

std::unique_ptr<RowWriter> open_bare_writer(const std::string& path, Element element) {
  if (element.kind == 'f') return std::make_unique<BareWriter<float>>(path);
  if (element.size == 2) return std::make_unique<BareWriter<std::int16_t>>(path);
  return std::make_unique<BareWriter<std::int32_t>>(path);
}

}  // namespace qcortex::host
