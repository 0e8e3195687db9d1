#include "tests/fuzz/targets.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <map>

#include "host_tools/io/feeds/pipe_source.hpp"
#include "host_tools/io/files/zip.hpp"
#include "host_tools/io/readers/images/still.hpp"
#include "host_tools/io/readers/input_file.hpp"
#include "host_tools/io/writers/row_writer.hpp"
#include "host_tools/model/trainer.hpp"

namespace qcortex::host {
namespace {

std::string as_file(std::string_view bytes) {
  static const int descriptor = memfd_create("input", 0);
  if (ftruncate(descriptor, 0) != 0 || pwrite(descriptor, bytes.data(), bytes.size(), 0) < 0) {
    std::abort();
  }
  return fmt::format("/proc/self/fd/{}", descriptor);
}

void drain(SignalSource& signals) {
  for (;;) {
    const RowsView rows = signals.next(7);
    if (rows.rows() == 0) return;
    if (!rows.allFinite()) std::abort();
  }
}

void drain(const InputFile& file) {
  if (const auto* signals = std::get_if<SignalFile>(&file)) return drain(*join_signals({*signals}));
  const ImageReader next = std::get<0>(file).read(0);
  while (const std::optional<Image> image = next()) {
    if (!image->pixels.allFinite()) std::abort();
  }
}

void read_stream(std::string_view bytes) {
  PipeSource source(as_file(bytes), 0);
  drain(source);
}

/// Also writes it back, with values that outgrow their range.
void read_edf(std::string_view bytes) {
  const auto signals = join_signals({open_edf(as_file(bytes), {})});
  const auto writer = open_edf_writer("/dev/null", signals->info().origin);
  for (Matrix rows; (rows = 3 * signals->next_exact(7)).rows() > 0;) {
    if (!rows.allFinite()) std::abort();
    writer->write_exact({rows.data(), rows.rows(), rows.cols()});
  }
  writer->commit();
}

/// Checksums would stop every mutation of an archive, so its entries come as @@name@@contents.
void open_model(std::string_view bytes) {
  const auto next_part = [&] {
    std::string part(bytes.substr(0, bytes.find("@@")));
    bytes.remove_prefix(std::min(part.size() + 2, bytes.size()));
    return part;
  };
  ZipEntries entries;
  for (next_part(); !bytes.empty();) {
    const std::string name = next_part().substr(0, 100);
    entries[name] = next_part();
  }
  load_model(as_file(zip(entries)));
}

}  // namespace

std::string read_as(const std::string& target, std::string_view bytes) try {
  using Bytes = std::string_view;
  static const std::map<std::string, void (*)(Bytes)> targets{
      {"npy", [](Bytes file) { drain(open_npy(as_file(file), {})); }},
      {"npz", [](Bytes file) { drain(open_npz(as_file(file), {})); }},
      {"table", [](Bytes file) { drain(open_table(as_file(file), {})); }},
      {"pnm", [](Bytes file) { decode_pnm(file, "input", 3); }},
      {"edf", read_edf},
      {"checkpoint", [](Bytes file) { model_from_state(file, false); }},
      {"float-state", [](Bytes file) { model_from_state(file, true); }},
      {"stream", read_stream},
      {"model", open_model},
  };
  targets.at(target)(bytes);
  return {};
} catch (const Error& error) {
  return error.what();
}

}  // namespace qcortex::host
