#include "race/warp.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "device/cuda/level_plan.hpp"
#include "device/cuda/tile_shape.hpp"
#include "device/tiling.hpp"
#include "generators/random.hpp"

namespace coalix::detail {
namespace {

constexpr int kWarp = 32;
constexpr int kSamples = 2048;

/// The coalitions that the lanes of some warp load at some moment of the level kernel.
std::vector<std::uint32_t> level_load(int agents, const Tuning& tuning, Draws draws) {
  // In a random splitting an agent is in the set two times in three.
  int size = 0;
  for (int i = 0; i < agents; ++i) size += static_cast<int>(draws.below(3) > 0);
  size = std::max(size, 2);
  const Level level = gpu_level(size, agents, tuning);
  const std::uint64_t sets = binomial(agents, size);
  const std::uint64_t first_unit = draws.bits() % (sets << level.piece_bits);
  const std::uint64_t first_lane = draws.bits() % bit(level.lane_bits) / kWarp * kWarp;
  const std::uint64_t step = draws.bits();
  const bool second_part = draws.below(2) == 1;

  std::vector<std::uint32_t> coalitions;
  for (std::uint64_t thread = 0; thread < kWarp; ++thread) {
    const std::uint64_t unit =
        tuning.block_per_coalition ? first_unit : first_unit / kWarp * kWarp + thread;
    const std::uint64_t lane = tuning.block_per_coalition ? first_lane + thread : 0;
    const Share share =
        level.share(static_cast<std::uint32_t>(unrank(unit % sets, size, agents)),
                    static_cast<std::uint32_t>(unit / sets), static_cast<std::uint32_t>(lane));
    const auto first = static_cast<std::uint32_t>(share.fixed | nth_subset(step, share.free));
    coalitions.push_back(second_part ? share.set ^ first : first);
  }
  return coalitions;
}

/// The entries of a tile in shared memory that some warp of the tiled kernel loads at once.
std::set<std::uint32_t> tile_load(Draws draws) {
  using ShownTile = TileShape<std::int32_t>;
  const int first_thread = kWarp * draws.below(ShownTile::kThreads / kWarp);
  const bool second_part = draws.below(2) == 1;
  std::set<std::uint32_t> entries;
  for (int thread = first_thread; thread < first_thread + kWarp; ++thread) {
    const Splitting lane = nth_splitting(thread, ShownTile::kLaneBits);
    for (int i = 0; i < ShownTile::kPackSize; ++i) {
      entries.insert((second_part ? lane.second : lane.first) * ShownTile::kPackSize + i);
    }
  }
  return entries;
}

double count_runs(const std::set<std::uint32_t>& entries, std::uint32_t length) {
  std::set<std::uint32_t> runs;
  for (const std::uint32_t entry : entries) runs.insert(entry / length);
  return static_cast<double>(runs.size());
}

}  // namespace

std::vector<Footprint> warp_footprints(std::span<const LayoutRunner> layouts, int agents,
                                       const Tuning& tuning) {
  std::vector<Footprint> footprints;
  std::vector<std::vector<std::set<std::uint32_t>>> loads;
  std::vector<double> oddness(kSamples);
  for (const LayoutRunner& runner : layouts) {
    const LayoutCode& code = code_of(runner);
    const std::shared_ptr<const void> layout = code.is_tiled() ? nullptr : code.make(agents);
    Footprint& footprint =
        footprints.emplace_back(Footprint{std::string(code.name), {}, 0, 0, code.is_tiled()});
    auto& samples = loads.emplace_back(kSamples);
    for (int i = 0; i < kSamples; ++i) {
      if (code.is_tiled()) {
        samples[i] = tile_load({0, static_cast<std::uint64_t>(i)});
      } else {
        for (const std::uint32_t set :
             level_load(agents, tuning, {0, static_cast<std::uint64_t>(i)})) {
          samples[i].insert(code.index(layout.get(), set));
        }
      }
      footprint.lines += count_runs(samples[i], kLineEntries) / kSamples;
      footprint.sectors += count_runs(samples[i], kSectorEntries) / kSamples;
    }
    for (int i = 0; i < kSamples; ++i) {
      oddness[i] += std::abs(count_runs(samples[i], kLineEntries) - footprint.lines) +
                    std::abs(count_runs(samples[i], kSectorEntries) - footprint.sectors);
    }
  }
  const auto typical = std::ranges::min_element(oddness) - oddness.begin();
  for (std::size_t i = 0; i < footprints.size(); ++i) {
    footprints[i].entries.assign(loads[i][typical].begin(), loads[i][typical].end());
  }
  return footprints;
}

}  // namespace coalix::detail
