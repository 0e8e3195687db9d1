#include "host_tools/model/run/model_saver.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "host_tools/io/files/mapped_file.hpp"

namespace qcortex::host {

namespace fs = std::filesystem;

ModelSaver::ModelSaver(std::string path, const std::string& resumed_from, double seconds_apart)
    : path_(std::move(path)),
      in_place_(fs::exists(path_) && !resumed_from.empty() && fs::equivalent(path_, resumed_from)),
      interval_(std::chrono::duration_cast<Clock::duration>(
          std::chrono::duration<double>(seconds_apart))),
      // A pipe or a device can take only one model.
      next_(fs::is_other(path_) ? Clock::time_point::max() : Clock::now() + interval_) {}

void ModelSaver::checkpoint(const Model& model) {
  const auto start = Clock::now();
  if (!has_checkpoint_ && !in_place_ && fs::exists(path_)) {
    std::string name = path_ + ".earlier";
    for (int copy = 2; fs::exists(name); ++copy) name = fmt::format("{}.earlier{}", path_, copy);
    write_file(name, MappedFile(path_).bytes());
    fs::permissions(name, fs::status(path_).permissions());  // a private file stays private
    earlier_ = name;
  }
  save_model(model, path_, Sync::yes);
  has_checkpoint_ = true;
  // However slow the disk, at least half of the time goes to learning.
  const auto end = Clock::now();
  next_ = end + std::max(interval_, end - start);
}

void ModelSaver::finish(const Model& model) {
  save_model(model, path_, has_checkpoint_ || in_place_ ? Sync::yes : Sync::no);
  if (!earlier_.empty()) fs::remove(earlier_);
}

std::string ModelSaver::whereabouts() const {
  return fmt::format("the last checkpoint is in {}{}", path_,
                     earlier_.empty() ? "" : ", and the file that it replaced is in " + earlier_);
}

}  // namespace qcortex::host
