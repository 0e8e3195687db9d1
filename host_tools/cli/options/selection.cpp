#include "host_tools/cli/options/selection.hpp"

#include <algorithm>
#include <charconv>

#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

/// Which neurons a list such as "0,3-5" names.
std::vector<bool> named_neurons(const std::string& option, const std::string& list, int neurons) {
  std::vector<bool> named(neurons);
  const char* at = list.data();
  const char* end = at + list.size();
  const auto require = [&](bool holds) {
    if (holds) return;
    fail("--{} must list neurons from 0 to {}, such as 0,3-5, not '{}'", option, neurons - 1, list);
  };
  const auto number = [&] {
    int value = -1;
    at = std::from_chars(at, end, value).ptr;
    require(value >= 0 && value < neurons);
    return value;
  };
  const auto accept = [&](char mark) {
    const bool found = at != end && *at == mark;
    if (found) ++at;
    return found;
  };
  do {
    const int first = number();
    const int last = accept('-') ? number() : first;
    require(first <= last);
    std::fill(named.begin() + first, named.begin() + last + 1, true);
  } while (accept(','));
  require(at == end);
  return named;
}

}  // namespace

Options selection_options() {
  return {{"without", "LIST", "neurons to leave out, counted from 0, such as 0,3-5"},
          {"only", "LIST", "keep only these neurons, and what they contribute"},
          {"threshold", "X", "leave out responses smaller than X standard deviations"}};
}

Selection read_selection(const Arguments& arguments, int neurons) {
  Selection selection;
  if (arguments.has("threshold")) {
    selection.threshold = static_cast<float>(arguments.number("threshold", 0, 1e6));
  }
  const bool only = arguments.has("only");
  if (only && arguments.has("without")) fail("give --without or --only, not both");
  selection.only = only;
  const std::string option = only ? "only" : "without";
  if (!arguments.has(option)) return selection;
  const std::vector<bool> named = named_neurons(option, arguments.text(option), neurons);
  for (int neuron = 0; neuron < neurons; ++neuron) {
    if (named[neuron] != only) selection.left_out.push_back(neuron);
  }
  return selection;
}

}  // namespace qcortex::host
