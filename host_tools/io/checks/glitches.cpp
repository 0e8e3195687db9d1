#include "host_tools/io/checks/glitches.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>
#include <vector>

#include "host_tools/io/checks/bulk.hpp"
#include "host_tools/io/checks/excerpt.hpp"
#include "host_tools/numerics/linalg/product.hpp"
#include "qcortex/settings.hpp"

namespace qcortex::host {
namespace {

using Eigen::Index;
using Row = Eigen::RowVectorXd;
using Indices = std::vector<Index>;

constexpr double heavy_tail = 0.08;  // loud rows' share of a variance; 0.03 in Laplace sources
constexpr std::uint64_t rows_between_events = 32;
constexpr int fewest_events = 3;
constexpr double most_strays = 0.02;  // more are the loud part of a quiet recording

struct WhiteRows {
  explicit WhiteRows(Matrix white)
      : rows(std::move(white)),
        powers(rows.rowwise().squaredNorm()),
        directions(
            (powers.cwiseSqrt().cwiseInverse().asDiagonal() * rows).cast<float>().transpose()) {}

  /// Those that the line through `direction` accounts for. Rough `cosines` to it rule out most.
  Indices on_line(const Vector& direction,
                  const Eigen::Ref<const Eigen::RowVectorXf>& cosines) const {
    Indices found;
    for (Index i = 0; i < cosines.size(); ++i) {
      if (std::abs(cosines[i]) < 0.7F) continue;  // under half of its power is along it
      const double along = std::pow(rows.row(i).dot(direction), 2);
      const double rest = powers[i] - along;
      if (rest < along && rest < far_power(rows.cols()) + 1e-9 * along) found.push_back(i);
    }
    return found;
  }

  Matrix rows;
  Vector powers;
  Rows directions;  ///< a column for each row
};

/// Whether the axis of white `rows` is `direction`, but for what the bulk adds to each: a
/// chi-square test at one in a thousand. `doubt` is the variance of `direction` itself.
bool points_along(const Matrix& rows, const Vector& direction, double doubt) {
  const Vector along = rows * direction;
  const double weight = along.squaredNorm();
  const double angle = (rows.transpose() * along / weight - direction).squaredNorm();
  const auto freedom = static_cast<double>(rows.cols() - 1);
  return angle < (freedom + 4.4 * std::sqrt(freedom) + 6) * (1 / weight + doubt);
}

/// Sorts far rows into peaks and glitches, a bounded number at a time.
class FarRows {
 public:
  FarRows(const Bulk& bulk, std::uint64_t length, int threads)
      : bulk_(bulk),
        length_(length),
        threads_(threads),
        room_(std::min<Index>(4096, (1 << 19) / bulk.channels())),
        reach_(Matrix::Identity(bulk.channels(), bulk.channels())) {}

  void add(const Eigen::Ref<const Row>& raw, std::uint64_t number, bool far) {
    std::vector<double>& store = far ? far_ : loud_;
    if (std::ssize(store) < room_ * raw.size()) {
      store.insert(store.end(), raw.begin(), raw.end());
      if (far) numbers_.push_back(number);
    } else if (loud_span_ == 0) {
      loud_span_ = number;
    }
    if (std::ssize(numbers_) == room_) judge(number + 1);
  }

  Stretches glitches() {
    judge(length_);
    if (strays_are_rare()) faults_.insert(faults_.end(), strays_.begin(), strays_.end());
    return 2 * faults_.size() < length_ ? united(faults_) : Stretches{};
  }

 private:
  bool strays_are_rare() const {
    return static_cast<double>(strays_.size()) < most_strays * static_cast<double>(length_);
  }

  MatrixView rows_of(const std::vector<double>& store) const {
    return {store.data(), std::ssize(store) / bulk_.channels(), bulk_.channels()};
  }

  Matrix whitened(const std::vector<double>& store) const {
    constexpr double most = 1e60;  // whose fourth power is finite
    const Matrix scaled = (rows_of(store).rowwise() - bulk_.mean) * bulk_.gains.asDiagonal();
    return product(Matrix(scaled.cwiseMin(most).cwiseMax(-most)), bulk_.sphere.transpose(),
                   threads_);
  }

  /// A stand-in such as -9999 is the same each time, whereas under a peak the other sources go on.
  bool repeats_a_value(const Indices& line, Index top, Index channel) const {
    const MatrixView raw = rows_of(far_);
    const Index same =
        std::ranges::count(line, raw(top, channel), [&](Index i) { return raw(i, channel); });
    return bulk_.gains[channel] > 0 && same > 1 && 3 * same > std::ssize(line);
  }

  /// `white` are the rows of the `line`.
  bool is_one_channel(const Indices& line, const Matrix& white, Index channel) const {
    double swing = 0;
    for (const Index i : line) swing += std::abs(rows_of(far_)(i, channel) - bulk_.mean[channel]);
    // The bulk's centre is in error by as much as the mean of a few hundred rows.
    const double doubt = static_cast<double>(white.rows()) / 300 / white.squaredNorm();
    return swing * bulk_.gains[channel] > 2.0 * static_cast<double>(line.size()) &&
           points_along(white, bulk_.sphere.col(channel).normalized(), doubt);
  }

  bool recurs(const Indices& line) const {
    int events = 1;
    for (std::size_t i = 1; i < line.size(); ++i) {
      events += numbers_[line[i]] - numbers_[line[i - 1]] > rows_between_events ? 1 : 0;
    }
    return events >= fewest_events;
  }

  /// Draws a line through the farthest row that lies on none yet, until all do. `visit` gets that
  /// row, its direction, the far and the loud rows on the line, and the nearest channel.
  template <class Visit>
  void for_each_line(const WhiteRows& far, const WhiteRows& loud, const Visit& visit) const {
    constexpr Index lines_at_once = 96;  // with heavy tails, nearly every row needs its own
    const Rows axes = bulk_.sphere.colwise().normalized().cast<float>();
    std::vector<char> taken(numbers_.size());
    Indices open(taken.size());
    std::iota(open.begin(), open.end(), 0);
    std::ranges::stable_sort(open, std::greater{}, [&](Index i) { return far.powers[i]; });
    while (!open.empty()) {
      const Indices tops(open.begin(), open.begin() + std::min(lines_at_once, std::ssize(open)));
      const Rows directions = far.directions(Eigen::all, tops).transpose();
      const Rows to_far = product(directions, far.directions, threads_);
      const Rows to_loud = product(directions, loud.directions, threads_);
      const Rows to_axes = product(directions, axes, threads_);
      for (Index k = 0; k < directions.rows(); ++k) {
        if (taken[tops[k]] != 0) continue;
        const Vector direction = far.rows.row(tops[k]).normalized();
        Indices line = far.on_line(direction, to_far.row(k));
        std::erase_if(line, [&](Index i) { return std::exchange(taken[i], 1) != 0; });
        taken[tops[k]] = 1;
        Index nearest = 0;
        to_axes.row(k).cwiseAbs().maxCoeff(&nearest);
        visit(tops[k], direction, line, loud.on_line(direction, to_loud.row(k)), nearest);
      }
      std::erase_if(open, [&](Index i) { return taken[i] != 0; });
    }
  }

  /// `seen` rows have gone by.
  void judge(std::uint64_t seen) {
    if (numbers_.empty()) return;
    const WhiteRows far(whitened(far_));
    const WhiteRows loud(whitened(loud_));
    const auto span = static_cast<double>(loud_span_ == 0 ? seen : loud_span_);
    Indices peaks;
    Indices strays;
    const auto sort_out = [&](Index top, const Vector& direction, const Indices& line,
                              const Indices& below, Index nearest) {
      const Matrix tail = loud.rows(below, Eigen::all);
      const bool tops_a_tail = (tail * direction).squaredNorm() > heavy_tail * span &&
                               points_along(tail, direction, 1 / far.powers[top]);
      Index loudest = 0;
      (rows_of(far_).row(top) - bulk_.mean).cwiseProduct(bulk_.gains).cwiseAbs().maxCoeff(&loudest);
      if (repeats_a_value(line, top, loudest) || repeats_a_value(line, top, nearest) ||
          (!tops_a_tail && is_one_channel(line, far.rows(line, Eigen::all), loudest))) {
        for (const Index i : line) faults_.push_back({numbers_[i], 1});
      } else if (tops_a_tail || recurs(line)) {
        peaks.push_back(top);
      } else {
        strays.insert(strays.end(), line.begin(), line.end());
      }
    };
    for_each_line(far, loud, sort_out);
    if (strays_are_rare()) note_strays(far.rows, peaks, strays);
    far_.clear();
    numbers_.clear();
  }

  /// Those within the reach of the peaks are none, since two sources may peak at once.
  void note_strays(const Matrix& far, const Indices& peaks, const Indices& strays) {
    const double limit = far_power(far.cols());
    reach_ += 2 / limit * gram(Matrix(far(peaks, Eigen::all)), threads_);
    if (strays.empty()) return;
    const Matrix shrunk = reach_.llt().matrixL().solve(Matrix(far(strays, Eigen::all).transpose()));
    for (Index k = 0; k < shrunk.cols(); ++k) {
      if (shrunk.col(k).squaredNorm() < limit) continue;
      strays_.push_back({numbers_[strays[k]], 1});
    }
  }

  const Bulk& bulk_;
  std::uint64_t length_;
  int threads_;
  Index room_;
  std::vector<double> far_;
  std::vector<std::uint64_t> numbers_;  ///< of the rows in `far_`
  std::vector<double> loud_;            ///< the first rows that are loud but not far
  std::uint64_t loud_span_ = 0;         ///< the rows that it took to fill `loud_`, once it is full
  Matrix reach_;                        ///< the bulk's covariance, stretched to hold every peak
  Stretches faults_;                    ///< of a sensor
  Stretches strays_;                    ///< alone in their direction
};

}  // namespace

Stretches find_glitches(SignalSource& source, int threads) {
  const Index channels = source.info().columns;
  const std::uint64_t length = source.info().rows.value_or(0);
  if (channels > max_inputs || std::cmp_less(length, 4 * channels + 100)) return {};
  const Bulk bulk = find_bulk(source, length, threads);

  const Rows sphere = bulk.sphere.transpose().cast<float>();
  const Centring centring(bulk.mean, bulk.gains);
  FarRows far(bulk, length, threads);
  std::vector<float> powers;  // NaN where they overflow
  const auto sort_out = [&](const AnyRows& rows, std::uint64_t first) {
    powers.resize(rows.rows());
    project<float>(
        rows.rows(), [&](Index i, auto out) { centring.apply(rows, i, out); }, sphere,
        [&](Index i, const auto& white) { row_powers(white, &powers[i]); }, threads);
    for (Index i = 0; i < rows.rows(); ++i) {
      if (powers[i] < loud_power(channels)) continue;
      far.add(rows.row(i), first + i, !(powers[i] < far_power(channels)));
    }
  };
  for_each_block(source, &SignalSource::next_stored, sort_out, Reach::threads);
  return far.glitches();
}

}  // namespace qcortex::host
