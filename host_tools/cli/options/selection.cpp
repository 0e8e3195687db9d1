#include "host_tools/cli/options/rule.hpp"

#include <algorithm>
#include <boost/algorithm/string/split.hpp>
#include <charconv>

#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

/// Which neurons a list such as "0,3-5" names.
std::vector<bool> named_neurons(const std::string& option, const std::string& list, int neurons) {
  std::vector<bool> named(neurons);
  std::vector<std::string> ranges;
  for (const std::string_view range : boost::split(ranges, list, [](char c) { return c == ','; })) {
    int first = -1;
    const char* at = std::from_chars(range.begin(), range.end(), first).ptr;
    int last = at == range.end() ? first : -1;
    if (at != range.end() && *at == '-') at = std::from_chars(at + 1, range.end(), last).ptr;
    if (at != range.end() || first < 0 || first > last || last >= neurons)
      fail("--{} must list neurons from 0 to {}, such as 0,3-5, not '{}'", option, neurons - 1,
           list);
    std::fill(named.begin() + first, named.begin() + last + 1, true);
  }
  return named;
}

}  // namespace

Options selection_options() {
  return {{"without", "LIST", "neurons to leave out, counted from 0, such as 0,3-5"},
          {"only", "LIST", "keep only these neurons, and what they contribute"},
          {"threshold", "X", "leave out responses smaller than X standard deviations"}};
}

Selection read_selection(const Arguments& arguments, int neurons) {
  arguments.refuse_both("without", "only");
  Selection selection{.only = arguments.has("only")};
  arguments.read(selection.threshold, "threshold", 0, 1e6);
  const std::string option = selection.only ? "only" : "without";
  if (!arguments.has(option)) return selection;
  const std::vector<bool> named = named_neurons(option, arguments.text(option), neurons);
  for (int neuron = 0; neuron < neurons; ++neuron) {
    if (named[neuron] != selection.only) selection.left_out.push_back(neuron);
  }
  return selection;
}

}  // namespace qcortex::host
