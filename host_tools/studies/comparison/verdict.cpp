#include "host_tools/studies/comparison/verdict.hpp"

#include <fmt/core.h>

#include <array>

namespace qcortex::host {
namespace {

Table check_table(const std::vector<Check>& checks) {
  constexpr std::array result_names{"passed", "failed", "not judged"};
  Table table({{"check", "Check"}, {"result", "Result"}, {"finding", "Finding"}});
  for (const Check& check : checks) {
    table.add_row(
        {check.name, result_names[static_cast<std::size_t>(check.result)], check.finding});
  }
  return table;
}

}  // namespace

void Verdict::add_to(ReportFolder& report) const {
  report.page.verdict(passed() ? Tone::good : Tone::bad, headline, explanation);
  report.figures["passed"] = passed();
  report.figures["verdict"] = explanation.empty() ? headline : headline + " " + explanation;
  report.show("checks", check_table(checks));
}

std::string Verdict::words(const std::string& report_path) const {
  return fmt::format("{}\n\n{}{}{}\nReport: {}", check_table(checks).text(), headline,
                     explanation.empty() ? "" : " ", explanation, report_path);
}

}  // namespace qcortex::host
