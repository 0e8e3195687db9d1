#include "host_tools/io/feeds/pipe_source.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "host_tools/io/feeds/wire.hpp"
#include "host_tools/io/files/npz.hpp"
#include "host_tools/io/whitening/whitening_file.hpp"
#include "host_tools/support/error.hpp"
#include "host_tools/support/feedback.hpp"
#include "qcortex/settings.hpp"

namespace qcortex::host {
namespace {

// Two matrices of the most raw by the most kept values, and a little more.
constexpr std::uint64_t most_whitening_bytes = 68'000'000;

Eigen::Index finite_rows(const RowsView& rows) {
  if ((rows.array() * 0).sum() == 0) return rows.rows();
  Eigen::Index row = 0;
  while (rows.row(row).allFinite()) ++row;
  return row;
}

}  // namespace

bool is_pipe(const std::string& path) {
  struct stat status {};
  return path == "-" || (stat(path.c_str(), &status) == 0 &&
                         (S_ISFIFO(status.st_mode) || S_ISCHR(status.st_mode)));
}

PipeSource::PipeSource(const std::string& path, int dim, Element element)
    : info_{.name = path == "-" ? "standard input" : path},
      element_(element),
      file_(path == "-" ? nullptr : std::fopen(path.c_str(), "rbe"), std::fclose) {
  if (path != "-" && !file_) fail("cannot open {}: {}", path, std::strerror(errno));
  descriptor_ = file_ ? fileno(file_.get()) : STDIN_FILENO;
  if (isatty(descriptor_) != 0) fail("{} is a terminal; pipe the samples into it", info_.name);
  fcntl(descriptor_, F_SETPIPE_SZ, 1 << 20);  // only for speed: the writer stalls less often
  read_header(dim);
}

void PipeSource::read_header(int dim) {
  WireHeader header;
  const std::string magic(header.magic.data(), header.magic.size());
  fill(magic.size(), magic.size());
  if (waiting().empty()) fail("{} ended before any data came", info_.name);
  if (waiting().starts_with("\x93NUMPY")) {
    fail(
        "{} is a .npy file: give it by name, without `dim`, or pipe it through "
        "'qcortex stream FILE -o -'",
        info_.name);
  }
  has_header_ = waiting() == magic;
  if (!has_header_) {
    if (dim == 0) {
      fail(
          "{} does not come from 'qcortex stream'; for bare float32 rows, give their length "
          "with `dim`",
          info_.name);
    }
    info_.columns = dim;
    return;
  }

  element_ = float32_element;
  const auto consume = [&](std::size_t size) {
    fill(size, size);
    if (waiting().size() < size) fail("{} ends inside its header", info_.name);
    return std::string_view(buffer_.data() + std::exchange(begin_, end_), size);
  };
  std::memcpy(&header, consume(sizeof header).data(), sizeof header);
  if (header.version > WireHeader{}.version) {
    fail("{} is a stream from a newer release of qcortex", info_.name);
  }
  if (header.inputs == 0 || header.inputs > max_inputs ||
      header.whitening_bytes > most_whitening_bytes) {
    fail("{} has a damaged header: {} inputs, and {} bytes of whitening", info_.name, header.inputs,
         header.whitening_bytes);
  }
  info_.columns = static_cast<int>(header.inputs);
  promised_ = header.patches;
  if (dim != 0 && dim != info_.columns) {
    fail("`dim` is {}, but the header of {} says {}", dim, info_.name, info_.columns);
  }
  if (header.whitening_bytes == 0) return;
  whitening_ = std::make_shared<Whitening>(
      get_whitening(Npz::parse(consume(header.whitening_bytes), "the header of " + info_.name)));
  if (whitening_->kept() != info_.columns) {
    fail("{} has a damaged header: {} inputs, but a whitening that gives {}", info_.name,
         info_.columns, whitening_->kept());
  }
}

void PipeSource::fill(std::size_t least, std::size_t most) {
  if (begin_ > 0) std::memmove(buffer_.data(), waiting().data(), waiting().size());
  end_ -= std::exchange(begin_, 0);
  if (buffer_.size() < most) buffer_.resize(most);
  for (bool looked = false; end_ < (looked ? least : most) && !ended_ && !interrupted();
       looked = true) {
    // The time limit catches a signal that came just before the wait.
    pollfd wanted{.fd = descriptor_, .events = POLLIN, .revents = 0};
    if (poll(&wanted, 1, end_ < least ? 200 : 0) <= 0) continue;
    const ssize_t count = read(descriptor_, buffer_.data() + end_, most - end_);
    if (count < 0 && errno != EINTR && errno != EAGAIN) {
      fail("cannot read {}: {}", info_.name, std::strerror(errno));
    }
    if (count > 0) end_ += count;
    ended_ = count == 0;
  }
}

RowsView PipeSource::take(Eigen::Index least, Eigen::Index most) {
  const std::size_t row_bytes = info_.columns * sizeof(float);
  fill(least * row_bytes, most * row_bytes);
  const auto* values = reinterpret_cast<const float*>(buffer_.data());
  const auto whole = std::min<Eigen::Index>(most, end_ / row_bytes);
  const Eigen::Index good = finite_rows({values, whole, info_.columns});
  if (good < std::min(whole, least)) {
    fail("{}: row {} holds NaN or infinity", info_.name, delivered_ + good + 1);
  }
  if (whole == 0 && ended_) report_end();
  begin_ = good * row_bytes;
  delivered_ += good;
  return {values, good, info_.columns};
}

MatrixView PipeSource::arrived_exact(Eigen::Index most) {
  const std::size_t row_bytes = info_.columns * element_.size;
  fill(row_bytes, most * row_bytes);
  const auto whole = std::min<Eigen::Index>(most, end_ / row_bytes);
  if (whole == 0 && ended_) report_end();
  if (exact_.rows() < most) exact_.resize(most, info_.columns);
  convert(element_, buffer_.data(), 1, std::span(exact_.data(), whole * info_.columns));
  begin_ = whole * row_bytes;
  delivered_ += whole;
  return {exact_.data(), whole, info_.columns};
}

void PipeSource::report_end() {
  broke_off_ = broke_off_ || end_ > 0 || delivered_ < promised_;
  if (end_ > 0) {
    note(
        fmt::format("{} ends inside a patch: the {} bytes after the {} whole patches are left over",
                    info_.name, std::exchange(end_, 0), delivered_));
  }
  if (delivered_ < promised_) {
    note(fmt::format("{} ends after {} of the {} patches that its header promised", info_.name,
                     delivered_, std::exchange(promised_, 0)));
  }
}

MatrixView PipeSource::next_exact(Eigen::Index most) {
  exact_ = next(most).cast<double>();
  return {exact_.data(), exact_.rows(), exact_.cols()};
}

void PipeSource::seek(std::uint64_t /*row*/) { fail("{} can be read only once", info_.name); }

}  // namespace qcortex::host
