#pragma once

#include <memory>
#include <string>

#include "host_tools/io/feeds/open_feed.hpp"
#include "host_tools/io/feeds/source.hpp"

// The three kinds of feed among which `open_feed` chooses, and what they share. `facts` comes with
// the files, and with the whitening if that is known.

namespace qcortex::host {

std::unique_ptr<Feed> image_feed(Source source, FeedFacts facts, const FeedSettings& settings);
std::unique_ptr<Feed> signal_feed(Source source, FeedFacts facts, const FeedSettings& settings);
std::unique_ptr<Feed> pipe_feed(Source source, FeedFacts facts, const FeedSettings& settings);

/// A fingerprint of the options, the size of the input and a few of its `rows`.
std::string identity(const FeedSettings& settings, std::uint64_t size, RowsView rows);

/// Says that `name` is not white because of `fault`, and gives the commands that mend it.
std::string not_white_message(const std::string& name, const std::string& fault,
                              const FeedSettings& settings);

}  // namespace qcortex::host
