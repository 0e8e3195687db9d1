#include "host_tools/io/files/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <random>

#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

namespace fs = std::filesystem;

constexpr int most_links = 40;
constexpr mode_t new_file_mode = 0666;

[[noreturn]] void cannot_write(const std::string& path, int cause) {
  fail("cannot write {}: {}", path, std::strerror(cause));
}

/// Unlike fs::canonical, this also follows a link to a file that does not exist yet.
std::string follow_links(const std::string& path) {
  fs::path target = path;
  for (int links = 0; links < most_links; ++links) {
    std::error_code not_a_link;
    const fs::path next = fs::read_symlink(target, not_a_link);
    if (not_a_link) return target;
    target = target.parent_path() / next;
  }
  cannot_write(path, ELOOP);
}

std::string folder_of(const fs::path& file) {
  return file.has_parent_path() ? file.parent_path() : ".";
}

std::string temporary_beside(const std::string& target) {
  std::random_device entropy;
  return fmt::format("{}/.qcortex-{:08x}{:08x}.tmp", folder_of(target), entropy(), entropy());
}

/// A file without a name leaves nothing behind even after SIGKILL. Naming it later needs /proc.
int open_nameless(const std::string& folder) {
  if (access("/proc/self/fd", X_OK) != 0) return -1;
  return open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, new_file_mode);
}

/// Makes a rename durable. Some file systems cannot, and the file itself is safe by then.
void sync_folder(const std::string& folder) {
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return;
  fsync(descriptor);
  close(descriptor);
}

}  // namespace

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  check_output(path_);
  struct stat old {};
  const bool exists = stat(path_.c_str(), &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) {
    descriptor_ = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
    check(descriptor_ >= 0);
    return;
  }
  target_ = follow_links(path_);
  descriptor_ = open_nameless(folder_of(target_));
  if (descriptor_ < 0) {
    temporary_ = temporary_beside(target_);
    descriptor_ = open(temporary_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, new_file_mode);
    check(descriptor_ >= 0);
  }
  if (exists) fchmod(descriptor_, old.st_mode & ACCESSPERMS);  // a private file stays private
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void OutputFile::check(bool succeeded) const {
  if (!succeeded) cannot_write(path_, errno);
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(written);
  }
  return true;
}

void OutputFile::write(std::string_view bytes) { check(write_all(descriptor_, bytes)); }

void OutputFile::rewrite_start(std::string_view bytes) {
  if (lseek(descriptor_, 0, SEEK_SET) < 0) {
    fail("cannot write {}: this format's header is written last, which a pipe does not allow",
         path_);
  }
  write(bytes);
  check(lseek(descriptor_, 0, SEEK_END) >= 0);
}

void OutputFile::commit(Sync sync) {
  const bool replaces = !target_.empty();
  if (replaces && sync == Sync::yes) check(fsync(descriptor_) == 0);
  if (replaces && temporary_.empty()) {
    const std::string nameless = fmt::format("/proc/self/fd/{}", descriptor_);
    temporary_ = temporary_beside(target_);
    check(linkat(AT_FDCWD, nameless.c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) == 0);
  }
  check(close(std::exchange(descriptor_, -1)) == 0);
  if (!replaces) return;
  check(rename(temporary_.c_str(), target_.c_str()) == 0);
  temporary_.clear();
  if (sync == Sync::yes) sync_folder(folder_of(target_));
}

void write_file(const std::string& path, std::string_view bytes, Sync sync) {
  OutputFile file(path);
  file.write(bytes);
  file.commit(sync);
}

void check_output(const std::string& path, const std::vector<std::string>& inputs) {
  if (path.empty()) fail("the output's name is empty");
  if (path == "-") fail("this command writes a file, not standard output: give it a name");
  struct stat old {};
  if (stat(path.c_str(), &old) == 0) {
    if (S_ISDIR(old.st_mode)) cannot_write(path, EISDIR);
    if (access(path.c_str(), W_OK) != 0) cannot_write(path, errno);
    if (!S_ISREG(old.st_mode)) return;
    for (const std::string& input : inputs) {
      std::error_code missing;
      if (fs::equivalent(path, input, missing)) {
        fail("the output {} would overwrite the input {}; choose another name", path, input);
      }
    }
  } else if (errno != ENOENT) {
    cannot_write(path, errno);
  }
  if (access(folder_of(follow_links(path)).c_str(), W_OK | X_OK) != 0) cannot_write(path, errno);
}

bool same_place(const std::string& first, const std::string& second) {
  if (first.empty() || second.empty()) return false;
  const auto place = [](const std::string& path) {
    return fs::weakly_canonical(fs::absolute(follow_links(path)));
  };
  return place(first) == place(second);
}

void make_output_folder(const std::string& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) fail("cannot make the folder {}: {}", path, error.message());
}

}  // namespace qcortex::host
