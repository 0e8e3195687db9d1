#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host_tools/io/feeds/feed.hpp"
#include "host_tools/io/readers/image_source.hpp"
#include "host_tools/io/readers/input_settings.hpp"
#include "host_tools/io/readers/signal_file.hpp"
#include "host_tools/numerics/pca/pca_settings.hpp"

namespace qcortex::host {

struct FeedSettings {
  /// Files and folders, or "-" for standard input. None means the built-in photographs.
  std::vector<std::string> paths = {};
  std::optional<SignalFile> samples = {};  ///< in place of `paths`: see `signals_in_memory`
  ImageSource images = {};                 ///< likewise
  InputSettings input = {};
  PcaSettings pca = {};          ///< for raw input without a whitening
  std::string whitening = {};    ///< a file to apply to raw input
  std::string whitened_by = {};  ///< a file to attach to white input
  /// If set, it is applied, and `whitening` only names it.
  std::shared_ptr<const Whitening> loaded_whitening = {};
  int dim = 0;  ///< values in a row of bare float32; 0 for any other input
  bool in_order = false;
  std::uint32_t seed = 1;
  int threads = 1;
  bool plain_pca = false;     ///< whether the first 40,000 patches of images must be exactly white
  bool must_be_white = true;  ///< whether to refuse signals that `whitening` does not make white
  bool may_whiten = true;     ///< whether signals that are not white get a whitening of their own
  /// Whether signals that are white, or whose whitening is given, keep their frozen stretches and
  /// glitches, as in a pipe. By default they do only `in_order`.
  std::optional<bool> every_row = {};
};

/// Finds the whitening of raw input, unless one is given. Refusals name the cause and the remedy.
std::unique_ptr<Feed> open_feed(const FeedSettings& settings);

}  // namespace qcortex::host
