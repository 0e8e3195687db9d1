#pragma once

#include "host_tools/cli/command.hpp"
#include "host_tools/io/feeds/open_feed.hpp"
#include "host_tools/model/live/track.hpp"

namespace qcortex::host {

/// The options of every command that takes INPUT...
Options input_options();

InputSettings input_settings(const Arguments& arguments);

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

/// --dim, --dtype and --memory.
Options live_options();

Element read_element(const Arguments& arguments);
/// 0 if it is left to the rule.
std::uint32_t read_memory(const Arguments& arguments);
/// `model` is the one that the stream is for, or null.
LiveSource open_live_source(const Arguments& arguments, const Model* model);

}  // namespace qcortex::host
