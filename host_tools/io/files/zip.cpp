#include "host_tools/io/files/zip.hpp"

#include <minizip/unzip.h>
#include <minizip/zip.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

/// Has minizip use `stream`, and close it.
zlib_filefunc64_def functions_on(std::FILE* stream) {
  zlib_filefunc64_def functions;
  fill_fopen64_filefunc(&functions);
  functions.zopen64_file = [](void* opaque, const void*, int) { return opaque; };
  functions.opaque = stream;
  return functions;
}

constexpr uLong first_of_january_1980 = 0x00210000;
constexpr std::uint64_t best_deflate_ratio = 1032;

}  // namespace

std::string zip(const ZipEntries& entries) {
  std::uint64_t total = 0;
  for (const auto& [name, contents] : entries) total += contents.size();
  if (total > most_archive_bytes) {
    fail("an archive of {} MiB is over the limit of {} MiB", total >> 20, most_archive_bytes >> 20);
  }
  char* bytes = nullptr;
  std::size_t size = 0;
  zlib_filefunc64_def functions = functions_on(open_memstream(&bytes, &size));
  zipFile archive = zipOpen2_64("", APPEND_STATUS_CREATE, nullptr, &functions);
  zip_fileinfo undated{};
  undated.dosDate = first_of_january_1980;
  bool written = true;
  for (const auto& [name, contents] : entries) {
    written &= zipOpenNewFileInZip(archive, name.c_str(), &undated, nullptr, 0, nullptr, 0, nullptr,
                                   /*method=*/0, /*level=*/0) == ZIP_OK;
    written &= zipWriteInFileInZip(archive, contents.data(), contents.size()) == ZIP_OK;
  }
  written &= zipClose(archive, nullptr) == ZIP_OK;
  const std::unique_ptr<char, decltype(&std::free)> owner(bytes, std::free);
  if (!written) fail("no memory for the archive");
  return {bytes, size};
}

ZipReader::ZipReader(std::string_view bytes, std::string_view name) : bytes_(bytes), name_(name) {
  if (!bytes.starts_with("PK")) fail("{} is not a .npz archive", name);
  auto functions = functions_on(fmemopen(const_cast<char*>(bytes.data()), bytes.size(), "r"));
  handle_ = {unzOpen2_64("", &functions), unzClose};
  if (!handle_) fail("{} is damaged or cut short: its table of contents is missing", name);
}

bool ZipReader::next() {
  void* handle = handle_.get();
  const int status =
      std::exchange(started_, true) ? unzGoToNextFile(handle) : unzGoToFirstFile(handle);
  if (status == UNZ_END_OF_LIST_OF_FILE) return false;
  unz_file_info64 info{};
  std::array<char, 256> entry{};
  if (status != UNZ_OK ||
      unzGetCurrentFileInfo64(handle, &info, entry.data(), entry.size() - 1, nullptr, 0, nullptr,
                              0) != UNZ_OK ||
      info.uncompressed_size / best_deflate_ratio > bytes_.size() ||
      unzOpenCurrentFile(handle) != UNZ_OK) {
    fail("{} is damaged: its table of contents is wrong", name_);
  }
  entry_ = entry.data();
  size_ = unread_ = info.uncompressed_size;
  const std::uint64_t start =
      std::min<std::uint64_t>(unzGetCurrentFileZStreamPos64(handle), bytes_.size());
  stored_ = info.compression_method == 0 ? bytes_.substr(start, size_) : "";
  crc_ = info.crc;
  return true;
}

std::string ZipReader::read(std::uint32_t most) {
  // minizip would copy an entry that is not compressed byte by byte.
  if (most >= size_ && unread_ == stored_.size() &&
      crc32_z(0, reinterpret_cast<const Bytef*>(stored_.data()), stored_.size()) == crc_) {
    unread_ = 0;
    return std::string(std::exchange(stored_, {}));
  }
  std::string piece(std::min<std::uint64_t>(most, unread_), 0);
  if (piece.empty()) return piece;
  void* handle = handle_.get();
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
