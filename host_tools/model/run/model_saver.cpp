#include "host_tools/model/run/model_saver.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>
#include "host_tools/io/files/mapped_file.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

namespace fs = std::filesystem;

std::string free_name(const std::string& stem, const char* extension) {
  std::string name = stem + extension;
  for (int copy = 2; fs::exists(name); ++copy) name = fmt::format("{}{}{}", stem, copy, extension);
  return name;
}

}  // namespace

ModelSaver::ModelSaver(std::string path, const std::string& resumed_from, double seconds_apart)
    : path_(std::move(path)),
      existed_(fs::is_regular_file(path_) && !fs::is_empty(path_)),
      in_place_(existed_ && !resumed_from.empty() && fs::equivalent(path_, resumed_from)),
      interval_(std::chrono::duration_cast<Clock::duration>(
          std::chrono::duration<double>(seconds_apart))),
      // A pipe or a device can take only one model.
      next_(fs::is_other(path_) ? Clock::time_point::max() : Clock::now() + interval_) {}

void ModelSaver::checkpoint(const Model& model) {
  const auto start = Clock::now();
  // A run with no end is complete whenever it has converged.
  const bool complete =
      model.finished() && (in_place_ || model.live || model.bookmark.goal == Bookmark::endless);
  if (!replaced_ && !complete && was_finished()) {
    if (unfinished_.empty()) {
      unfinished_ = free_name(fs::path(path_).replace_extension().string() + ".unfinished", ".npz");
    }
    save_model(model, unfinished_, Sync::yes);
    fs::permissions(unfinished_, fs::status(path_).permissions());
    written_ = unfinished_;
  } else {
    keep_earlier();
    replace(model, Sync::yes);
  }

  // However slow the disk, at least half of the time goes to learning.
  const auto end = Clock::now();
  next_ = end + std::max(interval_, end - start);
}

void ModelSaver::finish(const Model& model, Ending ending) {
  const bool is_worse = !model.finished() && was_finished();
  if (ending == Ending::broken_off || (ending == Ending::end_of_stream && is_worse)) {
    return checkpoint(model);
  }
  if (is_worse) keep_earlier();
  replace(model, has_checkpoint() || in_place_ ? Sync::yes : Sync::no);
  if (!is_worse && !earlier_.empty()) fs::remove(std::exchange(earlier_, ""));
}

std::string ModelSaver::whereabouts() const {
  if (written_ != path_) {
    return fmt::format("this run's model is in {}, and the finished one stays in {}", written_,
                       path_);
  }
  return fmt::format("this run's model is in {}{}", path_,
                     earlier_.empty() ? "" : ", and the file that it replaced is in " + earlier_);
}

bool ModelSaver::was_finished() {
  if (was_finished_) return *was_finished_;
  try {
    was_finished_ = existed_ && load_model(path_).finished();
  } catch (const Error&) {
    was_finished_ = false;
  }
  return *was_finished_;
}

void ModelSaver::keep_earlier() {
  if (replaced_ || !existed_ || in_place_) return;
  was_finished();
  const std::string name = free_name(path_ + ".earlier", "");
  write_file(name, MappedFile(path_).bytes(), Sync::yes);
  fs::permissions(name, fs::status(path_).permissions());  // a private file stays private
  earlier_ = name;
}

void ModelSaver::replace(const Model& model, Sync sync) {
  save_model(model, path_, sync);
  replaced_ = true;
  written_ = path_;
  if (!unfinished_.empty()) fs::remove(std::exchange(unfinished_, ""));
}

}  // namespace qcortex::host
