#include <algorithm>
#include <nlohmann/json.hpp>

#include "host_tools/cli/options/input.hpp"
#include "host_tools/cli/options/rule.hpp"
#include "host_tools/cli/terminal.hpp"
#include "host_tools/model/batch.hpp"
#include "host_tools/studies/paper/report.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

int run_paper(const Arguments& arguments) {
  constexpr int stream_batches = 8;
  constexpr int least_patches = 1000;
  const std::string folder = arguments.text("output");
  const Eigen::Index patches = arguments.integer("patches", least_patches, max_window);
  const FeedSettings settings = feed_settings(arguments);
  paper::Protocol protocol{patches,
                           static_cast<std::uint32_t>(arguments.integer("iterations", 1, 10'000)),
                           settings.seed, read_machine(arguments)};

  const Dataset data = open_dataset(settings, stream_batches * patches);
  if (!data.whitening || data.whitening->side == 0) {
    fail(
        "the paper is about images, and these are signals; 'qcortex learn --batch' runs its "
        "protocol on any white input");
  }
  ReportFolder report(folder, "On the choice of a sparse prior, in fixed point and float");
  report.inputs = data.files;
  paper::prepare_folder(report);
  protocol.patches = std::min(patches, data.train.rows());
  const paper::Replication study = paper::run_study(data, protocol);

  const auto claims = paper::judge_claims(study);
  paper::report_replication(study, claims, arguments.inputs(), report);
  const std::string page = report.write();
  std::string words;
  for (const paper::Claim& claim : claims) {
    words += fmt::format("{}: {}: {}\n", claim.source, claim.statement, claim.verdict());
  }
  print_summary(arguments, {{"report", page}, {"claims", report.figures["claims"]}},
                fmt::format("{}{}\nreport: {}", words, paper::tally(claims), page));
  return 0;
}

}  // namespace

Command paper_command() {
  const Options own{{"output,o", "DIR", "the folder for the report, its figures and the models"},
                    {"patches", "N", "patches in the batch", std::to_string(paper_batch)},
                    {"iterations", "N",
                     "of the protocol; squares gets ten times as many, and the others go on to "
                     "six times",
                     std::to_string(paper_iterations)}};
  return {"paper",
          "[INPUT...] -o DIR",
          "repeat the paper's study, on the built-in photographs or on your images",
          "qcortex paper -o study",
          join({own, feed_options(), machine_options(), common_options()}),
          run_paper};
}

}  // namespace qcortex::host
