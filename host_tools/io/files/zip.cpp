#include "host_tools/io/files/zip.hpp"

#include <minizip/unzip.h>
#include <minizip/zip.h>

#include <algorithm>
#include <array>
#include <utility>

#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

/// Lets minizip read a view or write a string as if it were a file.
struct MemoryFile {
  std::string_view bytes;
  std::string written = {};
  std::uint64_t position = 0;

  static MemoryFile& of(void* stream) { return *static_cast<MemoryFile*>(stream); }

  static uLong read(void*, void* stream, void* into, uLong size) {
    MemoryFile& file = of(stream);
    const std::size_t count = file.bytes.copy(static_cast<char*>(into), size, file.position);
    file.position += count;
    return count;
  }

  static uLong write(void*, void* stream, const void* from, uLong size) {
    MemoryFile& file = of(stream);
    file.bytes = file.written.replace(file.position, size, static_cast<const char*>(from), size);
    file.position += size;
    return size;
  }

  static long seek(void*, void* stream, ZPOS64_T offset, int origin) {
    MemoryFile& file = of(stream);
    if (origin == ZLIB_FILEFUNC_SEEK_CUR) offset += file.position;
    if (origin == ZLIB_FILEFUNC_SEEK_END) offset += file.bytes.size();
    if (offset > file.bytes.size()) return -1;
    file.position = offset;
    return 0;
  }

  zlib_filefunc64_def functions() {
    const auto succeed = [](void*, void*) { return 0; };
    return {.zopen64_file = [](void* self, const void*, int) { return self; },
            .zread_file = read,
            .zwrite_file = write,
            .ztell64_file = [](void*, void* stream) -> ZPOS64_T { return of(stream).position; },
            .zseek64_file = seek,
            .zclose_file = succeed,
            .zerror_file = succeed,
            .opaque = this};
  }
};

constexpr uLong first_of_january_1980 = 0x00210000;
constexpr std::uint64_t best_deflate_ratio = 1032;

}  // namespace

std::string zip(const ZipEntries& entries) {
  std::uint64_t total = 0;
  for (const auto& [name, contents] : entries) total += contents.size();
  if (total > most_archive_bytes) {
    fail("an archive of {} MiB is over the limit of {} MiB", total >> 20, most_archive_bytes >> 20);
  }
  constexpr std::size_t room_per_entry = 256;
  MemoryFile file;
  file.written.reserve(total + room_per_entry * entries.size());
  zlib_filefunc64_def functions = file.functions();
  zipFile archive = zipOpen2_64("", APPEND_STATUS_CREATE, nullptr, &functions);
  zip_fileinfo undated{};
  undated.dosDate = first_of_january_1980;
  bool written = true;
  for (const auto& [name, contents] : entries) {
    written &= zipOpenNewFileInZip(archive, name.c_str(), &undated, nullptr, 0, nullptr, 0, nullptr,
                                   /*method=*/0, /*level=*/0) == ZIP_OK;
    written &= zipWriteInFileInZip(archive, contents.data(), contents.size()) == ZIP_OK;
  }
  if (zipClose(archive, nullptr) != ZIP_OK || !written) fail("no memory for the archive");
  return std::move(file.written);
}

struct ZipReader::Archive {
  MemoryFile file;
  zlib_filefunc64_def functions = file.functions();
  std::unique_ptr<void, decltype(&unzClose)> handle{unzOpen2_64("", &functions), unzClose};

  explicit Archive(std::string_view bytes) : file{bytes} {}
};

ZipReader::ZipReader(std::string_view bytes, std::string_view name) : name_(name) {
  if (!bytes.starts_with("PK")) fail("{} is not a .npz archive", name);
  archive_ = std::make_unique<Archive>(bytes);
  if (!archive_->handle) fail("{} is damaged or cut short: its table of contents is missing", name);
}

ZipReader::~ZipReader() = default;

bool ZipReader::next() {
  void* handle = archive_->handle.get();
  const int status =
      std::exchange(started_, true) ? unzGoToNextFile(handle) : unzGoToFirstFile(handle);
  if (status == UNZ_END_OF_LIST_OF_FILE) return false;
  unz_file_info64 info{};
  std::array<char, 256> entry{};
  if (status != UNZ_OK ||
      unzGetCurrentFileInfo64(handle, &info, entry.data(), entry.size() - 1, nullptr, 0, nullptr,
                              0) != UNZ_OK ||
      info.uncompressed_size / best_deflate_ratio > archive_->file.bytes.size() ||
      unzOpenCurrentFile(handle) != UNZ_OK) {
    fail("{} is damaged: its table of contents is wrong", name_);
  }
  entry_ = entry.data();
  size_ = unread_ = info.uncompressed_size;
  return true;
}

std::string ZipReader::read(std::uint32_t most) {
  std::string piece(std::min<std::uint64_t>(most, unread_), 0);
  if (piece.empty()) return piece;
  void* handle = archive_->handle.get();
  unread_ -= piece.size();
  if (unzReadCurrentFile(handle, piece.data(), piece.size()) != std::ssize(piece) ||
      (unread_ == 0 && unzCloseCurrentFile(handle) != UNZ_OK)) {
    fail("{} is damaged: {} does not match its checksum", name_, entry_);
  }
  return piece;
}

ZipEntries unzip(std::string_view bytes, std::string_view name) {
  ZipEntries entries;
  std::uint64_t room = most_archive_bytes;
  for (ZipReader archive(bytes, name); archive.next();) {
    if (archive.size() > room)
      fail("{} unpacks to over the limit of {} MiB", name, most_archive_bytes >> 20);
    room -= archive.size();
    if (!entries.emplace(archive.entry(), archive.read(archive.size())).second) {
      fail("{} is damaged: it holds {} twice", name, archive.entry());
    }
  }
  return entries;
}

}  // namespace qcortex::host
