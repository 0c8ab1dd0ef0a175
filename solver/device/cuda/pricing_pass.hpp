#pragma once

#include <memory>
#include <span>

#include "device/cuda/feed.hpp"
#include "device/slices.hpp"

namespace coalix::detail {

class GpuCollector;

/// Backend::price_columns on the GPU. It keeps its shortlist and a summary of the values from pass
/// to pass.
class GpuPricingPass {
 public:
  GpuPricingPass(Feed& feed, const Stream& stream);
  GpuPricingPass(const GpuPricingPass&) = delete;
  GpuPricingPass& operator=(const GpuPricingPass&) = delete;
  ~GpuPricingPass();

  Shortlist price_columns(const PricingRequest& request, Context& context);

  /// Frees what it keeps.
  void forget();

 private:
  class Summary;

  void price_one_by_one(const Enumerable& enumerable, const Slices& slices, GpuCollector& collector,
                        Context& context);
  void read_all(const PricingRequest& request, const Slices& slices, GpuCollector& collector,
                Context& context);
  /// Does nothing, and returns false, unless there is a summary that rules out enough.
  bool read_promising(const PricingRequest& request, const Slices& slices, GpuCollector& collector,
                      Context& context);

  Feed& feed_;
  const Stream& stream_;
  std::unique_ptr<GpuCollector> collector_;
  std::unique_ptr<Summary> summary_;
};

/// SmallCoalitions::list into GPU memory.
void list_on_gpu(const SmallCoalitions& small, std::uint64_t first, std::span<Mask> out,
                 const Stream& stream);

}  // namespace coalix::detail
