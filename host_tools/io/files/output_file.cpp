#include "host_tools/io/files/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <list>
#include <random>

#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

namespace fs = std::filesystem;

constexpr int most_links = 40;
constexpr mode_t new_file_mode = 0666;
constexpr const char* own_mark = "user.qcortex";

std::list<std::string> temporary_files;
std::atomic_flag temporary_files_in_use;

/// Keeps `remove_temporary_files` waiting. A handler may have stopped another thread anywhere, so
/// `work` must neither allocate nor throw.
template <class Work>
void without_handlers(Work work) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  while (temporary_files_in_use.test_and_set()) sched_yield();
  work();
  temporary_files_in_use.clear();
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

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
  check_writable(path_);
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
    name_temporary([&](const char* name) {
      descriptor_ = open(name, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, new_file_mode);
      return descriptor_ >= 0;
    });
  }
  fsetxattr(descriptor_, own_mark, "", 0, 0);
  if (exists) fchmod(descriptor_, old.st_mode & ACCESSPERMS);  // a private file stays private
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (temporary_.empty()) return;
  unlink(temporary_.c_str());  // it is gone already after a commit
  std::list<std::string> gone;
  without_handlers([&] {
    gone.splice(gone.end(), temporary_files, std::ranges::find(temporary_files, temporary_));
  });
}

void OutputFile::name_temporary(const std::function<bool(const char*)>& make) {
  std::random_device entropy;
  std::list name{
      fmt::format("{}/.qcortex-{:08x}{:08x}.tmp", folder_of(target_), entropy(), entropy())};
  temporary_ = name.front();
  int cause = 0;
  without_handlers([&] {
    if (make(temporary_.c_str())) return temporary_files.splice(temporary_files.end(), name);
    cause = errno;
    temporary_.clear();
  });
  if (cause != 0) cannot_write(path_, cause);
}

void remove_temporary_files() {
  while (temporary_files_in_use.test_and_set()) sched_yield();
  for (const std::string& name : temporary_files) unlink(name.c_str());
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

void OutputFile::ensure_name() {
  if (!temporary_.empty()) return;
  const std::string nameless = fmt::format("/proc/self/fd/{}", descriptor_);
  name_temporary([&](const char* name) {
    return linkat(AT_FDCWD, nameless.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
  });
}

void OutputFile::reveal() {
  if (target_.empty()) return;
  ensure_name();
  check(rename(temporary_.c_str(), target_.c_str()) == 0);
  target_.clear();
}

void OutputFile::commit(Sync sync) {
  const bool replaces = !target_.empty();
  if (replaces && sync == Sync::yes) check(fsync(descriptor_) == 0);
  if (replaces) ensure_name();
  check(close(std::exchange(descriptor_, -1)) == 0);
  if (!replaces) return;
  check(rename(temporary_.c_str(), target_.c_str()) == 0);
  if (sync == Sync::yes) sync_folder(folder_of(target_));
}

void write_file(const std::string& path, std::string_view bytes, Sync sync) {
  OutputFile file(path);
  file.write(bytes);
  file.commit(sync);
}

bool was_written_here(const std::string& path) {
  return getxattr(path.c_str(), own_mark, nullptr, 0) >= 0;
}

void check_writable(const std::string& path) {
  if (path.empty()) fail("the output's name is empty");
  if (path == "-") fail("this command writes a file, not standard output: give it a name");
  struct stat old {};
  if (stat(path.c_str(), &old) == 0) {
    if (S_ISDIR(old.st_mode)) cannot_write(path, EISDIR);
    if (access(path.c_str(), W_OK) != 0) cannot_write(path, errno);
    if (!S_ISREG(old.st_mode)) return;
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
