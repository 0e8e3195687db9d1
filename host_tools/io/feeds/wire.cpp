#include "host_tools/io/feeds/wire.hpp"

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "host_tools/io/files/npz.hpp"
#include "host_tools/io/whitening/whitening_file.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

void send(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) == bytes.size()) return;
  fail("cannot write the stream: {}",
       errno == EPIPE ? "the reader closed the pipe" : std::strerror(errno));
}

class WireWriter final : public RowWriter {
 public:
  void write(RowsView rows) override { send(bytes_of(std::span(rows.data(), rows.size()))); }
  void commit() override {}
};

}  // namespace

std::unique_ptr<RowWriter> open_wire_writer(int inputs, std::uint64_t patches,
                                            const Whitening* whitening) {
  std::string attached;
  if (whitening != nullptr) {
    Npz archive;
    put_whitening(archive, *whitening);
    attached = archive.serialize();
  }
  const WireHeader header{.inputs = static_cast<std::uint32_t>(inputs),
                          .patches = patches,
                          .whitening_bytes = attached.size()};
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  send(bytes_of(std::span(&header, 1)));
  send(attached);
  return std::make_unique<WireWriter>();
}

}  // namespace qcortex::host
