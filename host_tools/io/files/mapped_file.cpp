#include "host_tools/io/files/mapped_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "host_tools/support/error.hpp"
#include "host_tools/support/large_buffer.hpp"

namespace qcortex::host {

MappedFile::MappedFile(std::string path) : path_(std::move(path)) {
  struct stat status {};
  if (stat(path_.c_str(), &status) != 0) fail("cannot read {}: {}", path_, std::strerror(errno));
  if (S_ISDIR(status.st_mode)) fail("cannot read {}: it is a folder", path_);
  if (!S_ISREG(status.st_mode)) {
    fail("cannot read {}: it is a pipe or a device; save its contents to a file first", path_);
  }
  if (status.st_size == 0) return;

  const int descriptor = open(path_.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) fail("cannot read {}: {}", path_, std::strerror(errno));
  const auto size = static_cast<std::size_t>(status.st_size);
  void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  const int cause = errno;
  close(descriptor);
  if (start == MAP_FAILED) fail("cannot read {}: {}", path_, std::strerror(cause));
  bytes_ = {static_cast<const char*>(start), size};
}

MappedFile::~MappedFile() {
  if (!bytes_.empty()) munmap(const_cast<char*>(bytes_.data()), bytes_.size());
}

void MappedFile::release() const {
  if (!bytes_.empty()) madvise(const_cast<char*>(bytes_.data()), bytes_.size(), MADV_DONTNEED);
}

void MappedFile::will_jump(std::size_t distance) const {
  will_read(std::min(distance, huge_page) + bytes_per_fault);
}

void MappedFile::will_read(std::size_t count) const {
  constexpr std::size_t most_resident = std::size_t{48} << 20;
  if (bytes_.size() <= most_resident || (touched_ += count) < most_resident) return;
  touched_ = count;
  release();
}

}  // namespace qcortex::host
