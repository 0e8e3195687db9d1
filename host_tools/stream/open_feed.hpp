#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host_tools/cli/command.hpp"
#include "host_tools/input/options.hpp"
#include "host_tools/stream/feed.hpp"
#include "host_tools/whitening/pca_settings.hpp"

namespace qcortex::host {

struct FeedSettings {
  /// Files and folders, or "-" for standard input. None means the built-in photographs.
  std::vector<std::string> paths = {};
  InputSettings input = {};
  PcaSettings pca = {};          ///< for images without a whitening
  std::string whitening = {};    ///< a file to apply to raw input
  std::string whitened_by = {};  ///< a file to attach to white input
  int dim = 0;                   ///< values in a row of bare float32; 0 for any other input
  bool in_order = false;
  std::uint32_t seed = 1;
  int threads = 1;
  bool plain_pca = false;     ///< whether the first 40,000 patches of images must be exactly white
  bool must_be_white = true;  ///< whether to refuse signals that `whitening` does not make white
  /// Whether a file of signals keeps its frozen stretches. By default it does only `in_order`.
  std::optional<bool> keep_frozen = {};
};

/// The input and PCA options, --whitening, --whitened-by, --dim, --in-order and --seed.
Options feed_options();
/// Some of those on their own.
Option dim_option();
Option seed_option();
int read_dim(const Arguments& arguments);
std::uint32_t read_seed(const Arguments& arguments);

/// Also reads --threads. It allows an empty INPUT..., which stands for the built-in photographs.
FeedSettings feed_settings(const Arguments& arguments);

/// Refuses input that is not finite or not white, naming the cause and the remedy.
std::unique_ptr<Feed> open_feed(const FeedSettings& settings);
/// The same from a command line, which must name an input.
std::unique_ptr<Feed> open_feed(const Arguments& arguments);

}  // namespace qcortex::host
