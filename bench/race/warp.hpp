// Which memory a GPU's warp touches in one load, worked out from the kernels' own index arithmetic.
#pragma once

#include <coalix/layouts/runner.hpp>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "device/dp_job.hpp"

namespace coalix::detail {

/// In 32-bit entries.
constexpr std::uint32_t kLineEntries = 32;
constexpr std::uint32_t kSectorEntries = 8;

struct Footprint {
  std::string layout;
  /// What one typical load reads, in increasing order.
  std::vector<std::uint32_t> entries;
  /// Means over many loads, drawn as often as the DP makes them.
  double lines = 0;
  double sectors = 0;
  /// Whether the entries are in shared memory and not in the table.
  bool shared = false;
};

/// The typical load is the same one for all layouts. There are from 12 to 32 agents.
std::vector<Footprint> warp_footprints(std::span<const LayoutRunner> layouts, int agents,
                                       const Tuning& tuning);

}  // namespace coalix::detail
