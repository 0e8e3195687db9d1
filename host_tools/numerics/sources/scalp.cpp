#include "host_tools/numerics/sources/scalp.hpp"

#include <Eigen/LU>
#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <cmath>
#include <map>
#include <numbers>
#include <set>

#include "host_tools/numerics/linalg/product.hpp"

namespace qcortex::host {
namespace {

using Eigen::Index;

constexpr double quarter_turn = std::numbers::pi / 2;

/// Each row of electrodes, in tenths of the way from Cz to the nasion or, negative, to the inion.
const std::map<std::string_view, double> rows{
    {"N", 5},      {"FP", 4},     {"AFP", 3.5},  {"AF", 3},     {"AFF", 2.5}, {"F", 2},
    {"FFC", 1.5},  {"FFT", 1.5},  {"FC", 1},     {"FT", 1},     {"FCC", 0.5}, {"FTT", 0.5},
    {"C", 0},      {"T", 0},      {"CCP", -0.5}, {"TTP", -0.5}, {"CP", -1},   {"TP", -1},
    {"CPP", -1.5}, {"TPP", -1.5}, {"P", -2},     {"PPO", -2.5}, {"PO", -3},   {"POO", -3.5},
    {"O", -4},     {"OI", -4.5},  {"I", -5}};

/// Older names, and the ears and mastoids by their nearest neighbours.
const std::map<std::string_view, std::string_view> synonyms{
    {"T3", "T7"},   {"T4", "T8"}, {"T5", "P7"},  {"T6", "P8"},  {"T1", "FT9"},
    {"T2", "FT10"}, {"A1", "T9"}, {"A2", "T10"}, {"M1", "TP9"}, {"M2", "TP10"}};

/// "EEG Fp1-REF" is FP1.
std::string electrode_name(std::string_view channel) {
  std::string name = boost::to_upper_copy(std::string(channel), std::locale::classic());
  if (name.starts_with("EEG")) name.erase(0, name.find_first_not_of(" ._-:", 3));
  name = name.substr(0, name.find_first_of(" ._-:("));
  return synonyms.contains(name) ? std::string(synonyms.at(name)) : name;
}

/// `column` counts from the midline, and is 4 on the ring.
ScalpPlace on_the_right(double row, double column) {
  const auto around = [](double radius, double turns) {
    return ScalpPlace(radius * std::sin(turns * quarter_turn),
                      radius * std::cos(turns * quarter_turn));
  };
  // The first and last rows are themselves arcs of the rings.
  if (std::abs(row) >= 4) return around(row / 4, (row > 0 ? column : -column) / 5);
  const ScalpPlace ring = around(1, 1 - row / 5);
  if (column >= 4) return ring * column / 4;
  const ScalpPlace midline(0, row / 4);
  return midline + (ring - midline) * column / 4;
}

ScalpPlace seen_from_above(const std::array<double, 3>& position) {
  const ScalpPlace level(position[0], position[1]);
  return level.normalized() * std::atan2(level.norm(), position[2]) / quarter_turn;
}

bool makes_a_map(const Scalp& scalp) {
  std::set<std::pair<double, double>> distinct;
  std::size_t placed = 0;
  for (const auto& place : scalp.places) {
    if (!place) continue;
    ++placed;
    distinct.emplace(place->x(), place->y());
  }
  // A bipolar montage names some electrodes twice.
  if (placed < 4 || 2 * placed < scalp.places.size() || distinct.size() < placed) return false;
  const auto spans = [&](auto coordinate) {
    const auto [least, most] = std::ranges::minmax(distinct, {}, coordinate);
    return std::invoke(coordinate, most) - std::invoke(coordinate, least) > 0.35;
  };
  return spans(&std::pair<double, double>::first) && spans(&std::pair<double, double>::second);
}

/// The spline's terms at `place`: one for each electrode, then those of a plane.
Vector spline_terms(const ScalpPlace& place, const std::vector<ScalpPlace>& electrodes) {
  Vector terms(electrodes.size() + 3);
  std::ranges::transform(electrodes, terms.begin(), [&](const ScalpPlace& electrode) {
    const double square = (place - electrode).squaredNorm();
    return square > 0 ? square * std::log(square) : 0;
  });
  terms.tail<3>() << 1, place.x(), place.y();
  return terms;
}

}  // namespace

std::optional<ScalpPlace> standard_place(std::string_view channel) {
  std::string name = electrode_name(channel);
  const bool halfway = name.ends_with('H');
  if (halfway) name.pop_back();
  const std::size_t split = name.find_first_of("Z123456789");
  const auto row = rows.find(name.substr(0, split));
  if (split == std::string::npos || row == rows.end()) return {};
  const std::string side = name.substr(split);
  if (side == "Z") return on_the_right(row->second, 0);
  if (side.size() > 1 && side != "10") return {};
  const int number = std::stoi(side);
  const int column = (number + 1) / 2;
  ScalpPlace place = on_the_right(row->second, column - (halfway ? 0.5 : 0));
  if (number % 2 == 1) place.x() *= -1;
  return place;
}

double Scalp::reach() const {
  std::vector<double> radii;
  for (const auto& place : places) {
    if (place) radii.push_back(place->norm());
  }
  std::ranges::sort(radii);
  return std::max(1.0, radii[radii.size() * 9 / 10] + 0.04);
}

Matrix Scalp::interpolation(int side) const {
  std::vector<ScalpPlace> electrodes;
  for (const auto& place : places) {
    if (place) electrodes.push_back(*place);
  }
  const Index count = std::ssize(electrodes);
  Matrix system = Matrix::Zero(count + 3, count + 3);
  for (Index i = 0; i < count; ++i) {
    system.row(i) = system.col(i) = spline_terms(electrodes[i], electrodes);
  }
  // A trace of smoothing, so that two electrodes side by side cannot make the map swing.
  system.diagonal().head(count).array() += 1e-3;
  const Matrix coefficients = system.inverse();

  Matrix terms(count + 3, side * side);
  const Vector grid = Vector::LinSpaced(side, -reach(), reach());
  for (int pixel = 0; pixel < side * side; ++pixel) {
    terms.col(pixel) = spline_terms({grid[pixel % side], -grid[pixel / side]}, electrodes);
  }
  const Matrix shapes = product(coefficients, terms);
  Matrix all = Matrix::Zero(std::ssize(places), terms.cols());
  for (Index channel = 0, next = 0; channel < all.rows(); ++channel) {
    if (places[channel]) all.row(channel) = shapes.row(next++);
  }
  return all;
}

std::optional<Scalp> locate_electrodes(
    const std::vector<std::string>& names,
    const std::vector<std::optional<std::array<double, 3>>>& positions) {
  Scalp measured;
  for (const auto& position : positions) {
    measured.places.push_back(position ? std::optional(seen_from_above(*position)) : std::nullopt);
  }
  if (makes_a_map(measured)) return measured;
  Scalp standard;
  for (const std::string& name : names) standard.places.push_back(standard_place(name));
  return makes_a_map(standard) ? std::optional(standard) : std::nullopt;
}

}  // namespace qcortex::host
