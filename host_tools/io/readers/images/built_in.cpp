#include <cstdint>
#include <cstring>

#include "host_tools/io/readers/images/still.hpp"

// Each file as its name, a zero, its length in four bytes and its contents. The credits come first.
asm(".pushsection .rodata\n"
    "qcortex_built_in_files:\n"
    ".irp file,CREDITS.md," QCORTEX_PHOTOGRAPHS
    "\n"
    ".asciz \"\\file\"\n"
    ".4byte 2f - 1f\n"
    "1: .incbin \"" QCORTEX_PHOTOGRAPH_FOLDER
    "/\\file\"\n"
    "2:\n"
    ".endr\n"
    ".byte 0\n"
    ".ascii \"" QCORTEX_PHOTOGRAPH_DIGEST
    "\"\n"
    ".popsection");
extern "C" [[gnu::visibility("hidden")]] const char qcortex_built_in_files[];

namespace qcortex::host {
namespace {

struct BuiltInFile {
  std::string_view name;
  std::string_view bytes;
};

BuiltInFile file_at(const char* start) {
  const std::string_view name = start;
  std::uint32_t size = 0;
  std::memcpy(&size, name.end() + 1, sizeof size);
  return {name, {name.end() + 1 + sizeof size, size}};
}

}  // namespace

std::string_view built_in_credits() { return file_at(qcortex_built_in_files).bytes; }

ImageSource built_in_photographs() {
  ImageSource photographs;
  for (const char* next = built_in_credits().end(); *next != 0;) {
    const BuiltInFile file = file_at(next);
    photographs.push_back(open_still(std::string(file.name), decode_png, 1, file.bytes));
    next = file.bytes.end();
  }
  return photographs;
}

}  // namespace qcortex::host
