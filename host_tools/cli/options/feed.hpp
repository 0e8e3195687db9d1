#pragma once

#include "host_tools/cli/command.hpp"
#include "host_tools/cli/options/input.hpp"
#include "host_tools/io/feeds/open_feed.hpp"

namespace qcortex::host {

/// `count` names the option for the number of patches.
Options pca_options(const std::string& count);
PcaSettings pca_settings(const Arguments& arguments, const std::string& count);

/// The input and PCA options, --whitening, --whitened-by, --dim, --in-order and --seed.
Options feed_options();
/// Some of those on their own.
Option dim_option();
Option seed_option();
int read_dim(const Arguments& arguments);
std::uint32_t read_seed(const Arguments& arguments);

/// Also reads --threads. It allows an empty INPUT..., which stands for the built-in photographs.
FeedSettings feed_settings(const Arguments& arguments);

/// The feed of a command line, which must name an input.
std::unique_ptr<Feed> open_feed(const Arguments& arguments);

}  // namespace qcortex::host
