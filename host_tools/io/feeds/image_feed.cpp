#include <algorithm>
#include <utility>

#include "host_tools/io/checks/whiteness.hpp"
#include "host_tools/io/feeds/feeds.hpp"
#include "host_tools/io/feeds/pool_feed.hpp"
#include "host_tools/io/whitening/estimate.hpp"
#include "host_tools/io/whitening/float_whitener.hpp"
#include "host_tools/support/error.hpp"
#include "host_tools/support/feedback.hpp"

namespace qcortex::host {
namespace {

/// A patch costs several times more to whiten than to learn from, so a pool serves many passes.
class ImageFeed final : public PoolFeed {
 public:
  ImageFeed(FeedFacts facts, PatchSampler sampler, const FeedSettings& settings)
      : PoolFeed(std::move(facts), settings.seed, true),
        sampler_(std::move(sampler)),
        whitener_(*whitening(), settings.threads),
        in_order_(settings.in_order),
        unchecked_(settings.whitening) {
    ask_for_distinct(paper_patches);
  }

  void ask_for_distinct(std::uint32_t patches) override {
    const std::uint32_t wanted = in_order_ ? paper_patches : std::max(patches, 1U);
    size_ = std::min<std::uint64_t>(wanted, most_pool_rows(inputs()));
    // A pool that had to be cut down is soon learned by heart.
    const std::uint32_t most_passes = size_ < wanted ? 3 : 25;
    passes_ = in_order_ ? 1 : std::clamp(1'000'000 / wanted, 1U, most_passes);
  }

 private:
  std::uint64_t pool_of(std::uint64_t pass) const override { return pass / passes_; }
  std::uint64_t size(std::uint64_t /*pool*/) const override { return size_; }

  RowsView load(std::uint64_t pool) override {
    pool_.resize(size_, inputs());
    Eigen::Index done = 0;
    sampler_.draw(pool, size_, [&](std::span<const Spot> spots) {
      whitener_.apply(spots, pool_.middleRows(done, std::ssize(spots)));
      done += std::ssize(spots);
    });
    if (const std::string name = std::exchange(unchecked_, ""); !name.empty()) {
      if (const auto fault = why_not_white(view(pool_))) {
        note(fmt::format("the input is not white under {}, which suits other images: {}", name,
                         *fault));
      }
    }
    return view(pool_);
  }

  PatchSampler sampler_;
  FloatWhitener whitener_;
  bool in_order_;
  std::string unchecked_;  ///< a whitening file that has yet to be tried on these images
  std::uint64_t size_ = 0;
  std::uint64_t passes_ = 1;
  Rows pool_;
};

}  // namespace

std::unique_ptr<Feed> image_feed(Source source, FeedFacts facts, const FeedSettings& settings) {
  if (!settings.whitened_by.empty()) {
    fail("`whitened_by` is for white rows; to apply a whitening to images, use `whitening`");
  }
  const int side =
      facts.whitening ? facts.whitening->side : settings.pca.side_or_usual(settings.input.colour);
  PatchSampler sampler(std::move(source.images), side, settings.seed, settings.threads);
  if (!facts.whitening) {
    const bool exact = settings.plain_pca || settings.in_order || settings.pca.patches;
    facts.whitening = std::make_shared<Whitening>(
        whiten_images(sampler, settings.pca, settings.input, settings.threads,
                      exact ? Estimate::plain : Estimate::stationary));
  }
  check_bands(*facts.whitening, sampler.bands());
  facts.inputs = facts.whitening->kept();

  Rows telling(2, facts.whitening->raw());
  telling << sampler.first_patch(), facts.whitening->whitening.colwise().sum().cast<float>();
  facts.identity = identity(settings, sampler.images(), view(telling));
  return std::make_unique<ImageFeed>(std::move(facts), std::move(sampler), settings);
}

}  // namespace qcortex::host
