#include "host_tools/io/readers/arrays/stored_array.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

std::string describe(const std::vector<Variable>& variables) {
  std::vector<std::string> items;
  for (const Variable& variable : variables) {
    const std::string size =
        variable.shape.empty() ? "one number" : fmt::to_string(fmt::join(variable.shape, " x "));
    items.push_back(fmt::format("'{}' is {}", variable.name,
                                variable.obstacle.empty() ? size : variable.obstacle));
  }
  return items.empty() ? "it is empty"
                       : fmt::format("{:.400}", fmt::to_string(fmt::join(items, ", ")));
}

/// 0 for what cannot be data, 1 for a vector, and 2 for a matrix or a stack.
std::ptrdiff_t rank_of(const Variable& variable) {
  if (!variable.obstacle.empty() || std::ranges::count(variable.shape, 0) > 0) return 0;
  return std::min<std::ptrdiff_t>(
      2, std::ssize(variable.shape) - std::ranges::count(variable.shape, 1));
}

}  // namespace

StoredArray stored_array(std::string name, const NpyArray& layout,
                         std::function<ArrayBytes()> load) {
  Shape strides;
  for (std::size_t axis = 0; axis < layout.shape.size(); ++axis)
    strides.push_back(layout.stride(axis));
  return {std::move(name), layout.element, layout.shape, strides, std::move(load)};
}

InputFile open_array(StoredArray array, const InputSettings& settings) {
  if (!array.element.is_number()) fail("{} holds text, not numbers", array.name);
  if (std::ranges::count(array.shape, 0) > 0) fail("{} holds an empty array", array.name);
  const std::size_t axes = array.shape.size();
  if (axes == 1 || axes == 2) return array_signals(std::move(array), settings);
  if (axes == 3 || axes == 4) return array_images(std::move(array), settings.colour ? 3 : 1);
  fail("{} has {} axes; signals have 2, and a stack of images has 3", array.name, axes);
}

std::size_t choose_variable(const std::vector<Variable>& variables, const std::string& wanted,
                            const std::string& path) {
  if (!wanted.empty()) {
    const auto named = std::ranges::find(variables, wanted, &Variable::name);
    if (named == variables.end())
      fail("{} has no variable '{}': {}", path, wanted, describe(variables));
    if (!named->obstacle.empty())
      fail("'{}' in {} is {}; save a plain array of real numbers", wanted, path, named->obstacle);
    return named - variables.begin();
  }
  const auto best = std::ranges::max_element(variables, {}, rank_of);
  if (best == variables.end() || rank_of(*best) == 0) {
    fail("{} holds no plain array of real numbers: {}", path, describe(variables));
  }
  if (std::ranges::count(variables, rank_of(*best), rank_of) > 1) {
    fail("{} holds several arrays; choose one with `variable`: {}", path, describe(variables));
  }
  return best - variables.begin();
}

}  // namespace qcortex::host
