#include "host_tools/io/readers/arrays/spool.hpp"

#include <fcntl.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <future>

#include "host_tools/io/files/output_file.hpp"

namespace qcortex::host {

Spool::Spool(std::string owner, std::uint64_t size) : owner_(std::move(owner)) {
  const char* chosen = std::getenv("TMPDIR");
  folder_ = chosen != nullptr && *chosen != 0 ? chosen : "/tmp";
  struct statvfs disk {};
  if (statvfs(folder_.c_str(), &disk) != 0) refuse(std::strerror(errno));
  if (size / disk.f_frsize > disk.f_bavail)
    refuse(fmt::format("it needs {} MiB, which is more than is free", size >> 20));
  std::string name = folder_ + "/qcortex-XXXXXX";
  descriptor_ = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor_ < 0) refuse(std::strerror(errno));
  unlink(name.c_str());
}

Spool::~Spool() { close(descriptor_); }

void Spool::refuse(std::string_view cause) const {
  fail("cannot unpack {} in {}: {}; TMPDIR chooses another folder", owner_, folder_, cause);
}

void Spool::write(std::string_view bytes) {
  if (!write_all(descriptor_, bytes)) refuse(std::strerror(errno));
}

std::string Spool::path() const { return fmt::format("/proc/self/fd/{}", descriptor_); }

ArrayBytes Spool::map() const {
  const auto file = std::make_shared<MappedFile>(path());
  return {file, file->bytes().data()};
}

std::function<ArrayBytes()> unpacked_once(std::function<ArrayBytes()> unpack) {
  return
      [kept = std::async(std::launch::deferred, std::move(unpack)).share()] { return kept.get(); };
}

}  // namespace qcortex::host
