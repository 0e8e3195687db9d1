#include <fmt/core.h>

#include "host_tools/io/readers/text.hpp"
#include "host_tools/io/writers/background_writer.hpp"
#include "host_tools/model/encoding/encoding.hpp"

namespace qcortex::host {
namespace {

class CodeWriter final : public RowWriter {
 public:
  CodeWriter(std::unique_ptr<RowWriter> file, bool scaled)
      : file_(std::move(file)), scaled_(scaled) {}

  void write(RowsView rows) override {
    if (scaled_) quiet_ = rows * wav_code_scale;
    if (file_) file_->write(scaled_ ? view(quiet_) : rows);
  }

  void reveal() override {
    if (file_) file_->reveal();
  }

  void commit() override {
    if (file_) file_->commit();
  }

 private:
  std::unique_ptr<RowWriter> file_;
  bool scaled_;
  Rows quiet_;
};

}  // namespace

std::unique_ptr<RowWriter> open_code_writer(const EncodingSettings& settings, int neurons,
                                            SignalInfo layout) {
  layout.columns = neurons;
  layout.column_names.clear();
  for (int n = 0; n < neurons; ++n) layout.column_names.push_back(fmt::format("neuron_{}", n));
  return std::make_unique<CodeWriter>(
      settings.codes.empty()
          ? nullptr
          : in_background(open_row_writer(settings.codes, layout), settings.threads),
      extension_of(settings.codes) == ".wav");
}

}  // namespace qcortex::host
