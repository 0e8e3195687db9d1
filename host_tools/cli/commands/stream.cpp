#include <nlohmann/json.hpp>

#include "host_tools/cli/options/input.hpp"
#include "host_tools/cli/terminal.hpp"
#include "host_tools/io/feeds/drain.hpp"
#include "host_tools/io/feeds/wire.hpp"
#include "host_tools/io/files/output_check.hpp"
#include "host_tools/io/writers/row_writer.hpp"
#include "host_tools/support/error.hpp"
#include "host_tools/support/feedback.hpp"

namespace qcortex::host {
namespace {

std::unique_ptr<Feed> open(const Arguments& arguments) {
  if (arguments.inputs().empty()) fail("no input is given");
  if (arguments.has("shuffle") && arguments.has("in-order")) {
    fail("--shuffle and --in-order contradict each other");
  }
  FeedSettings settings = feed_settings(arguments);
  settings.in_order = !arguments.has("shuffle");
  settings.must_be_white = false;
  settings.every_row = true;
  auto feed = open_feed(settings);
  if (arguments.has("shuffle") && !feed->length()) {
    fail("--shuffle is for files of signals: patches come in random order, and a pipe in its own");
  }
  return feed;
}

int run(const Arguments& arguments) {
  const std::string output = arguments.text("output");
  const bool piped = output == "-";
  if (piped) check_binary_to_stdout(arguments, "-o");
  std::optional<std::uint64_t> patches;
  arguments.read(patches, "patches", 1, std::int64_t{1} << 53);

  const auto feed = open(arguments);
  if (!patches && !feed->is_pipe()) patches = feed->length().value_or(paper_patches);
  const auto known = feed->is_pipe() ? std::nullopt : patches;
  if (!piped) check_output(output, OutputKind::white_rows, feed->files());
  const auto writer =
      piped ? open_wire_writer(feed->inputs(), known.value_or(0), feed->whitening().get())
            : in_background(open_row_writer(
                                output, {.name = output, .columns = feed->inputs(), .rows = known}),
                            thread_count(arguments));

  std::uint64_t written = 0;
  {
    Progress progress("streaming", patches.value_or(0));
    drain(*feed, patches.value_or(UINT64_MAX), [&](RowsView rows) {
      writer->write(rows);
      written += rows.rows();
      if (!piped) progress.show(written);  // else the reader has the terminal
    });
  }
  writer->commit();
  if (!piped) {
    print_summary(
        arguments, {{"patches", written}, {"inputs", feed->inputs()}, {"output", output}},
        fmt::format("Wrote {} white rows of {} values to {}", written, feed->inputs(), output));
  }
  return 0;
}

}  // namespace

Command stream_command() {
  return {
      "stream",
      "INPUT... -o patches.npy | -o -",
      "write white patches or samples to a file or a pipe",
      "qcortex stream photos --patches 500000 -o - | qcortex learn - -o model.npz",
      join({{{"output,o", "FILE", "a .npy or .csv file, or - for standard output"},
             {"patches", "N",
              "rows to write; a file repeats as needed (default: 40000 of images, all of signals)"},
             {"shuffle", "", "write signals in the random order in which 'learn' presents them"}},
            feed_options(),
            common_options()}),
      run};
}

}  // namespace qcortex::host
