#include "host_tools/io/readers/eeg/eeglab_file.hpp"

#include <cmath>
#include <filesystem>

#include "host_tools/io/readers/arrays/spool.hpp"
#include "host_tools/io/readers/columns.hpp"
#include "host_tools/io/readers/text.hpp"

namespace qcortex::host {

namespace fs = std::filesystem;

EeglabFile::EeglabFile(const std::string& path) : path_(path), mat_(MatFile::inflated(path)) {
  mat_.load();
  if (field("data") == nullptr || field("nbchan") == nullptr) {
    fail("{} is not one EEGLAB dataset: it has no 'data' or no 'nbchan'", path);
  }
}

matvar_t* EeglabFile::field(const char* name) const {
  matvar_t* whole = mat_.find("EEG");
  return whole != nullptr ? field_of(whole, name) : mat_.find(name);
}

std::string EeglabFile::data_path() const {
  const std::string stored = text_of(field("data"));
  if (stored.empty()) return {};
  if (extension_of(stored) != ".fdt") {
    fail("{} keeps its samples in a file that is no .fdt; save it again with EEGLAB", path_);
  }
  // People rename the two files together.
  const fs::path named =
      fs::path(path_).replace_filename(stored.substr(stored.find_last_of("/\\") + 1));
  for (const fs::path& candidate : {named, fs::path(path_).replace_extension(".fdt")}) {
    if (std::error_code missing; fs::exists(candidate, missing)) return candidate;
  }
  fail("{} keeps its samples in {}, which is missing", path_, named.native());
}

StoredArray EeglabFile::samples() const {
  const auto count = [&](const char* name, double fallback) {
    const double value = field(name) != nullptr ? number_of(field(name)) : fallback;
    if (!(value >= 1 && value < 0x1p31) || value != std::trunc(value)) {
      fail("{} is damaged or empty: its '{}' is {}", path_, name, value);
    }
    return static_cast<std::uint64_t>(value);
  };
  const std::uint64_t channels = checked_channels(count("nbchan", 0), path_);
  const std::uint64_t rows = count("pnts", 0) * count("trials", 1);
  StoredArray array{path_, float32_element, {rows, channels}, {channels, 1}, {}};
  const auto check_size = [&](std::string_view bytes, const std::string& holder) {
    const std::uint64_t row_size = channels * array.element.size;
    if (bytes.size() % row_size == 0 && bytes.size() / row_size == rows) return;
    fail("{} is cut short or damaged: {} samples of {} channels are promised, but {} has {} bytes",
         path_, rows, channels, holder, bytes.size());
  };

  if (const std::string path = data_path(); !path.empty()) {
    const auto file = std::make_shared<const MappedFile>(path);
    check_size(file->bytes(), path);
    array.load = [file] { return ArrayBytes{file, file->bytes().data()}; };
    return array;
  }
  const matvar_t& data = *field("data");
  const std::string_view values = numbers_of(&data, array.element);
  check_size(values, "its 'data'");
  if (data.dims[0] != channels) fail("{} is damaged: its 'data' has no row per channel", path_);
  Spool spool(path_, values.size());
  spool.write(values);
  array.load = [bytes = spool.map()] { return bytes; };
  return array;
}

}  // namespace qcortex::host
