#include <doctest/doctest.h>
#include <unistd.h>

#include <array>
#include <random>
#include <set>

#include "host_tools/io/feeds/dataset.hpp"
#include "host_tools/io/feeds/drain.hpp"
#include "host_tools/io/feeds/pool_feed.hpp"
#include "host_tools/io/files/npy.hpp"
#include "host_tools/numerics/pca/whitening.hpp"
#include "tests/support/scratch_folder.hpp"

namespace qcortex::host {
namespace {

/// A .npy file of white noise that lasts as long as this object.
struct NoiseFile {
  NoiseFile(Eigen::Index count, unsigned seed) : rows(count, 2) {
    std::mt19937 random(seed);
    std::normal_distribution<float> normal;
    for (float& value : std::span(rows.data(), rows.size())) value = normal(random);
    write_file(path,
               npy_header(float32_element, {std::uint64_t(rows.rows()), 2}).append(bytes_of(rows)));
  }

  ScratchFolder folder;
  std::string path = folder / "noise.npy";
  Rows rows;
};

const FeedSettings small_patches{.pca = {.side = 4, .components = 6, .patches = 2000}};

std::vector<float> first_values(Feed& feed, std::uint64_t patches) {
  std::vector<float> values;
  drain(feed, patches, [&](RowsView rows) {
    for (Eigen::Index row = 0; row < rows.rows(); ++row) values.push_back(rows(row, 0));
  });
  return values;
}

void check_skipping(const FeedSettings& settings, std::initializer_list<std::uint64_t> skips) {
  constexpr int looked_at = 100;
  const auto whole = first_values(*open_feed(settings), std::max(skips) + looked_at);
  for (const std::uint64_t skipped : skips) {
    CAPTURE(skipped);
    const auto feed = open_feed(settings);
    feed->skip(skipped);
    const auto rest = first_values(*feed, looked_at);
    CHECK(std::equal(rest.begin(), rest.end(), whole.begin() + skipped));
  }
}

TEST_CASE("skipping joins the same sequence") {
  const Eigen::Index large = most_pool_rows(2) + 1001;
  const NoiseFile short_file(777, 1);
  const NoiseFile long_file(large, 2);
  for (const bool in_order : {false, true}) {
    check_skipping({.paths = {short_file.path}, .in_order = in_order}, {0, 776, 777, 5000});
    check_skipping({.paths = {long_file.path}, .in_order = in_order},
                   {262'100, static_cast<std::uint64_t>(large) - 1, 900'000});
  }
  check_skipping(small_patches, {39'990, 999'950, 1'000'001});
}

TEST_CASE("each pass gives every row once, in a new order") {
  for (const Eigen::Index columns : {2, 40}) {
    for (const Eigen::Index count : {1, 7, 8, 101, 4096}) {
      const Rows rows = Rows::Zero(count, columns);
      const auto feed = feed_from_rows(view(rows), 1, false);
      std::set<std::vector<std::uint32_t>> orders;
      for (int pass = 0; pass < 5; ++pass) {
        const auto order = feed->next().order;
        const std::set<std::uint32_t> seen(order.begin(), order.end());
        CHECK(std::ssize(order) == count);
        CHECK(std::ssize(seen) == count);
        CHECK(*seen.rbegin() == count - 1);
        orders.emplace(order.begin(), order.end());
      }
      if (count > 100) CHECK(orders.size() == 5);
    }
  }
}

TEST_CASE("images give as many different patches as are asked for") {
  for (const std::uint32_t wanted : {40'000U, 300'000U}) {
    const auto feed = open_feed(small_patches);
    feed->ask_for_distinct(wanted);
    const Pass first = feed->next();
    CHECK(first.fresh);
    CHECK(first.rows.rows() == wanted);
    CHECK_FALSE(feed->next().fresh);
  }
}

TEST_CASE("the identity follows the data and the options, and not the threads") {
  const NoiseFile one(500, 3);
  const NoiseFile other(500, 4);
  FeedSettings reseeded = small_patches;
  reseeded.seed = 2;
  std::set<std::string> identities;
  for (FeedSettings settings : {FeedSettings{.paths = {one.path}},
                                {.paths = {other.path}},
                                {.paths = {one.path}, .in_order = true},
                                {.paths = {one.path}, .seed = 2},
                                small_patches,
                                reseeded}) {
    const std::string identity = open_feed(settings)->identity();
    settings.threads = 3;
    CHECK(open_feed(settings)->identity() == identity);
    CHECK(identities.insert(identity).second);
  }
}

TEST_CASE("a lap gives what has arrived") {
  std::array<int, 2> ends{};
  REQUIRE(pipe(ends.data()) == 0);
  const std::array<float, 5> values{1, -1, -1, 1, 1};
  REQUIRE(write(ends[1], values.data(), sizeof values) == sizeof values);
  const auto feed = open_feed({.paths = {"/dev/fd/" + std::to_string(ends[0])}, .dim = 2});
  CHECK(feed->next().order.size() == 2);
  REQUIRE(write(ends[1], &values[1], sizeof(float)) == sizeof(float));
  CHECK(feed->next().rows == Eigen::RowVector2f(1, -1));
  for (const int end : ends) close(end);
  CHECK(feed->next().order.empty());
}

TEST_CASE("a data set holds out rows that it does not train on") {
  const NoiseFile file(5000, 5);
  const Dataset all = open_dataset({.paths = {file.path}});
  CHECK(all.train.rows() == 4000);
  CHECK(all.held_out.rows() == 1000);
  CHECK(all.train.cast<double>().sum() + all.held_out.cast<double>().sum() ==
        doctest::Approx(file.rows.cast<double>().sum()));

  const Dataset some = open_dataset({.paths = {file.path}}, 1000, 100);
  CHECK(some.train.rows() == 1000);
  CHECK(some.held_out.rows() == 100);
  CHECK(some.train.bottomRows(1) == file.rows.row(4996));

  const Dataset images = open_dataset(small_patches, 300, 200);
  CHECK(images.train.rows() == 300);
  CHECK(images.held_out.topRows(200) != images.train.topRows(200));
}

TEST_CASE("the basis undoes the filters, also for a tight frame") {
  const auto whitening = open_feed(small_patches)->whitening();
  Matrix frame(12, 6);
  frame << Matrix::Identity(6, 6), -Matrix::Identity(6, 6);
  frame *= 0.3;
  const Matrix round_trip = whitening->basis(frame).transpose() * whitening->filters(frame);
  CHECK(round_trip.isApprox(whitening->dewhitening * whitening->whitening));
}

}  // namespace
}  // namespace qcortex::host
