#include "host_tools/io/feeds/drain.hpp"

#include <algorithm>

namespace qcortex::host {

std::uint64_t drain(Feed& feed, std::uint64_t patches, const std::function<void(RowsView)>& take) {
  Rows block((1 << 16) / feed.inputs(), feed.inputs());
  std::uint64_t done = 0;
  while (done < patches) {
    const Pass pass = feed.next();
    if (pass.order.empty()) break;
    for (auto left = pass.order; !left.empty() && done < patches;) {
      const auto count = std::min<std::uint64_t>(
          {left.size(), patches - done, static_cast<std::uint64_t>(block.rows())});
      for (std::size_t i = 0; i < count; ++i) {
        std::copy_n(pass.rows.row(left[i]).data(), block.cols(), block.row(i).data());
      }
      take({block.data(), static_cast<Eigen::Index>(count), block.cols()});
      left = left.subspan(count);
      done += count;
    }
  }
  return done;
}

Rows gather(Feed& feed, Eigen::Index count) {
  Rows rows(count, feed.inputs());
  Eigen::Index done = 0;
  drain(feed, count, [&](RowsView block) {
    rows.middleRows(done, block.rows()) = block;
    done += block.rows();
  });
  rows.conservativeResize(done, Eigen::NoChange);
  return rows;
}

}  // namespace qcortex::host
