#include "host_tools/studies/report/lettering.hpp"

#include <algorithm>
#include <map>
#include <sstream>
#include <string>

namespace qcortex::host {
namespace {

using Path = std::vector<Eigen::Vector2d>;

/// Each word is a path of digits, x and y in turn, on a grid that is 8 high and counts upwards.
/// After a "~" its corners are rounded.
// clang-format off
const std::map<char, std::string> shapes{
    {'0', "~38080030 ~38686030"}, {'1', "163830"}, {'2', "~0618585400 0050"},
    {'3', "~0718585524 ~2454501001"}, {'4', "40480262"}, {'5', "581805 ~052655501001"},
    {'6', "~4808040030 ~3060651502"}, {'7', "085820"}, {'8', "~34141838 ~38585434 ~34040030 ~30606434"},
    {'9', "~2060646838 ~3808035366"},
    {'A', "003860 1353"}, {'B', "0008 ~08585404 ~04646000"}, {'C', "~675808005061"},
    {'D', "0008 ~08686000"}, {'E', "58080050 0444"}, {'F', "580800 0444"},
    {'G', "~6758080060 606434"}, {'H', "0008 6068 0464"}, {'I', "0008"}, {'J', "~48400002"},
    {'K', "0008 5803 2560"}, {'L', "080050"}, {'M', "0008317870"}, {'N', "00086068"},
    {'O', "~38080030 ~38686030"}, {'P', "0008 ~08686303"}, {'Q', "~38080030 ~38686030 4270"},
    {'R', "0008 ~08686404 3460"}, {'S', "~574808054463601001"}, {'T', "0868 3830"},
    {'U', "~08006068"}, {'V', "083068"}, {'W', "0820486088"}, {'X', "0068 0860"},
    {'Y', "083468 3430"}, {'Z', "08680060"},
    {'.', "00"}, {'-', "0333"}, {'_', "0050"}, {'/', "0048"}, {' ', ""}, {'(', "~29060220"},
    {')', "~09262200"}, {'%', "1068 ~18080515 ~18282515 ~63535060 ~63737060"},
    {'?', "~0718585523 2322 20"}};
// clang-format on

/// Chaikin's corner cutting.
Path rounded(Path path) {
  for (int round = 0; round < 3; ++round) {
    Path finer{path.front()};
    for (std::size_t i = 1; i < path.size(); ++i) {
      if (i > 1) finer.emplace_back(0.75 * path[i - 1] + 0.25 * path[i]);
      if (i + 1 < path.size()) finer.emplace_back(0.25 * path[i - 1] + 0.75 * path[i]);
    }
    finer.push_back(path.back());
    path = std::move(finer);
  }
  return path;
}

}  // namespace

Lettering::Lettering(std::string_view text) {
  for (const char letter : text) {
    if ((letter & 0xc0) == 0x80) continue;  // the rest of a UTF-8 character
    const bool small = letter >= 'a' && letter <= 'z';
    const auto shape = shapes.find(small ? static_cast<char>(letter - 'a' + 'A') : letter);
    const double unit = (small ? 0.75 : 1.0) / 8;
    const double left = width;
    std::istringstream words(shape == shapes.end() ? shapes.at('?') : shape->second);
    for (std::string word; words >> word;) {
      const bool curved = word.front() == '~';
      Path path;
      for (std::size_t i = curved ? 1 : 0; i + 1 < word.size(); i += 2) {
        path.emplace_back(left + unit * (word[i] - '0'), -unit * (word[i + 1] - '0'));
        width = std::max(width, path.back().x());
      }
      paths.push_back(curved ? rounded(path) : path);
    }
    width += letter == ' ' ? 0.4 : 0.25;
  }
}

}  // namespace qcortex::host
