#include "host_tools/stream/open_feed.hpp"

#include <limits>

#include "host_tools/cli/summary.hpp"
#include "host_tools/stream/feeds.hpp"
#include "host_tools/support/error.hpp"
#include "qcortex/settings.hpp"

namespace qcortex::host {
namespace {

constexpr const char* pca_count = "pca-patches";

std::shared_ptr<const Whitening> named_whitening(const FeedSettings& settings,
                                                 const std::string& path) {
  if (!settings.whitening.empty() && !settings.whitened_by.empty()) {
    fail("give --whitening for raw input or --whitened-by for white input, not both");
  }
  if (path.empty()) return nullptr;
  auto whitening = std::make_shared<Whitening>(load_whitening(path));
  if (whitening->kept() > max_inputs) {
    fail("{} keeps {} components, and at most {} can be learned from", path, whitening->kept(),
         max_inputs);
  }
  return whitening;
}

/// The inputs of signals that are taken as they are.
int white_inputs(const SignalInfo& info, const Whitening* attached, const std::string& path) {
  if (info.columns > max_inputs) {
    fail(
        "{} has {} columns, and at most {} can be learned from; 'qcortex whiten --components' "
        "reduces them, and --transpose reads each row as a channel",
        info.name, info.columns, max_inputs);
  }
  if (attached != nullptr && attached->kept() != info.columns) {
    fail("{} has {} columns, but {} gives {}{}", info.name, info.columns, path, attached->kept(),
         attached->raw() == info.columns ? "; if it is raw, use --whitening" : "");
  }
  return info.columns;
}

}  // namespace

Option dim_option() { return {"dim", "N", "the input is bare little-endian float32, N to a row"}; }

Option seed_option() { return {"seed", "N", "seed of every random choice", "1"}; }

int read_dim(const Arguments& arguments) {
  return arguments.has("dim") ? static_cast<int>(arguments.integer("dim", 1, most_raw_inputs)) : 0;
}

std::uint32_t read_seed(const Arguments& arguments) {
  return arguments.integer("seed", 0, std::numeric_limits<std::uint32_t>::max());
}

Options feed_options() {
  return join(
      {{{"whitening", "FILE", "the input is raw: apply this whitening to it"},
        {"whitened-by", "FILE", "the input is already white: only attach this whitening"},
        dim_option(),
        {"in-order", "", "present the input as a pipe would: signals unshuffled, patches once"},
        seed_option()},
       input_options(),
       pca_options(pca_count)});
}

FeedSettings feed_settings(const Arguments& arguments) {
  const auto file = [&](const char* name) {
    if (arguments.has(name) && arguments.text(name).empty()) fail("--{} needs a file", name);
    return arguments.has(name) ? arguments.text(name) : "";
  };
  return {.paths = arguments.inputs(),
          .input = input_settings(arguments),
          .pca = pca_settings(arguments, pca_count),
          .whitening = file("whitening"),
          .whitened_by = file("whitened-by"),
          .dim = read_dim(arguments),
          .in_order = arguments.has("in-order"),
          .seed = read_seed(arguments),
          .threads = thread_count(arguments)};
}

std::unique_ptr<Feed> open_feed(const FeedSettings& settings) {
  const bool raw = !settings.whitening.empty();
  const std::string& path = raw ? settings.whitening : settings.whitened_by;
  FeedFacts facts{.whitening = named_whitening(settings, path)};
  const Whitening* whitening = facts.whitening.get();

  Source source;
  if (!settings.paths.empty()) {
    source = open_source(settings.paths, settings.input, settings.dim, raw ? whitening : nullptr);
  } else if (raw ? whitening->log : settings.input.log) {
    source.images = with_log_intensity(built_in_photographs());
  } else {
    source.images = built_in_photographs();
  }
  if (raw) check_applies(*whitening, path, source);
  if (settings.pca != PcaSettings{} && (raw || source.signals)) {
    fail(
        "--patch-size, --window-sd, --components, --drop and --{} apply only to images without "
        "--whitening; give them to 'qcortex whiten'",
        pca_count);
  }
  facts.files = source.files;
  if (!path.empty()) facts.files.push_back(path);
  if (!source.signals) return image_feed(std::move(source), std::move(facts), settings);

  facts.inputs = raw ? whitening->kept() : white_inputs(source.signals->info(), whitening, path);
  const auto open = source.pipe != nullptr ? pipe_feed : signal_feed;
  return open(std::move(source), std::move(facts), settings);
}

std::unique_ptr<Feed> open_feed(const Arguments& arguments) {
  if (arguments.inputs().empty()) fail("no input is given");
  return open_feed(feed_settings(arguments));
}

}  // namespace qcortex::host
