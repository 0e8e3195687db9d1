#include "host_tools/io/feeds/open_feed.hpp"

#include "host_tools/io/feeds/feeds.hpp"
#include "host_tools/io/whitening/whitening_file.hpp"
#include "host_tools/support/error.hpp"
#include "qcortex/settings.hpp"

namespace qcortex::host {
namespace {

std::shared_ptr<const Whitening> named_whitening(const FeedSettings& settings,
                                                 const std::string& path) {
  if (!settings.whitening.empty() && !settings.whitened_by.empty()) {
    fail("give `whitening` for raw input or `whitened_by` for white input, not both");
  }
  if (settings.loaded_whitening || path.empty()) return settings.loaded_whitening;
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
        "{} has {} columns, and at most {} can be learned from; 'qcortex whiten `components`' "
        "reduces them, and `transpose` reads each row as a channel",
        info.name, info.columns, max_inputs);
  }
  if (attached != nullptr && attached->kept() != info.columns) {
    fail("{} has {} columns, but {} gives {}{}", info.name, info.columns, path, attached->kept(),
         attached->raw() == info.columns ? "; if it is raw, use `whitening`" : "");
  }
  return info.columns;
}

}  // namespace

std::unique_ptr<Feed> open_feed(const FeedSettings& settings) {
  const bool raw = !settings.whitening.empty();
  const std::string& path = raw ? settings.whitening : settings.whitened_by;
  FeedFacts facts{.whitening = named_whitening(settings, path), .is_raw = raw};
  const Whitening* whitening = facts.whitening.get();

  Source source;
  if (!settings.paths.empty()) {
    source = open_source(settings.paths, settings.input, settings.dim, raw ? whitening : nullptr);
  } else if (settings.samples) {
    source.signals = join_signals({*settings.samples});
  } else {
    source.images = settings.images.empty() ? built_in_photographs() : settings.images;
    if (raw ? whitening->log : settings.input.log)
      source.images = with_log_intensity(source.images);
  }
  if (raw) check_applies(*whitening, path, source);
  const bool finds_whitening =
      whitening == nullptr && source.pipe == nullptr && settings.may_whiten;
  if (settings.pca != PcaSettings{} && (raw || (source.signals && !finds_whitening))) {
    fail(
        "`patch_size`, `window_sd`, `components`, `drop`, `pca_patches` and `highpass` apply only "
        "to images and files of signals that come without a whitening; give them to "
        "'qcortex whiten'");
  }
  facts.files = source.files;
  if (!path.empty()) facts.files.push_back(path);
  if (!source.signals) return image_feed(std::move(source), std::move(facts), settings);

  if (!finds_whitening) {
    facts.inputs = raw ? whitening->kept() : white_inputs(source.signals->info(), whitening, path);
  }
  const auto open = source.pipe != nullptr ? pipe_feed : signal_feed;
  return open(std::move(source), std::move(facts), settings);
}

}  // namespace qcortex::host
