#include "host_tools/io/feeds/dataset.hpp"

#include <algorithm>

#include "host_tools/io/feeds/drain.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

using Eigen::Index;

constexpr Index most_values = 32'000'000;
constexpr Index fewest_rows = 10;

/// Holds out every fifth stretch: neighbouring samples are alike, so single rows would leak.
void split(Feed& feed, std::uint64_t length, Index train, Index held_out, Dataset& data) {
  const std::uint64_t stretch = std::clamp<std::uint64_t>(length / 500, 1, 256);
  // Of a recording with rows to spare, an even share is taken.
  const double train_share = std::min(1.0, train / (0.8 * length));
  const double held_share = std::min(1.0, held_out / (0.2 * length));
  struct Part {
    Rows& rows;
    double share;
    Index count = 0;
    double due = 0;
  };
  Part parts[] = {{data.train, train_share}, {data.held_out, held_share}};
  data.train.resize(std::min<Index>(train, length), feed.inputs());
  data.held_out.resize(std::min<Index>(held_out, length), feed.inputs());
  std::uint64_t seen = 0;
  drain(feed, length, [&](RowsView block) {
    for (Index i = 0; i < block.rows(); ++i) {
      Part& part = parts[seen++ / stretch % 5 == 2 ? 1 : 0];
      part.due += part.share;
      if (part.count < std::min<double>(part.due, part.rows.rows()))
        part.rows.row(part.count++) = block.row(i);
    }
  });
  for (Part& part : parts) part.rows.conservativeResize(part.count, Eigen::NoChange);
}

}  // namespace

Dataset open_dataset(const FeedSettings& settings, Index train, Index held_out) {
  FeedSettings in_order = settings;
  in_order.in_order = true;
  in_order.every_row = settings.in_order;
  const auto feed = open_feed(in_order);
  Dataset data{.train = {}, .held_out = {}, .whitening = feed->whitening(), .files = feed->files()};
  train = std::min(train, most_values / feed->inputs());
  held_out = std::min(held_out, most_values / feed->inputs());

  if (feed->is_pipe()) {
    const Rows all = gather(*feed, train + train / 4);
    split(*feed_from_rows(view(all), 0, true), all.rows(), train, held_out, data);
  } else if (const auto length = feed->length()) {
    split(*feed, *length, train, held_out, data);
  } else {
    data.train = gather(*feed, train);
    data.held_out = gather(*feed, held_out);
    return data;
  }
  if (data.train.rows() + data.held_out.rows() < fewest_rows) {
    fail("the input has fewer than {} samples: too few to hold some out", fewest_rows);
  }
  return data;
}

}  // namespace qcortex::host
