// The index arithmetic of a batch on the GPU, where a team of threads solves each game.
//
// The four lowest agents are unrolled in registers, so tables are handled in rows of 16 values. An
// output row S of a stage has 2^|S| pairs of input rows. A heavy row is cut into equal shares for
// neighbouring lanes, and rows go heaviest first, so the lanes of a warp have as much to do.
#pragma once

#include <array>
#include <bit>
#include <coalix/layouts/mask.hpp>
#include <cstdint>
#include <vector>

#include "device/batch/job.hpp"

namespace coalix::detail {

constexpr int kWarpBits = 5;
constexpr int kWarpSize = 1 << kWarpBits;

/// One lane's work for an output row: the first rows that hold `fixed` and any part of `free`.
struct alignas(8) RowShare {
  std::uint16_t output = 0;
  std::uint16_t fixed = 0;
  std::uint16_t free = 0;
  /// How many lanes share the row, starting at a multiple of that. With 0 it only fills a warp.
  std::uint16_t lanes = 0;
};

struct TeamShape {
  static constexpr int kRowBits = 4;
  static constexpr unsigned kRow = 1 << kRowBits;
  /// Rows are padded by 16 bytes, so that neighbours start in different banks.
  static constexpr unsigned kRowStride = kRow + 2;
  static constexpr int kMaxStages = kMaxBatchAgents - 1 - kRowBits;
  static constexpr int kMaxTeamBits = 9;
  /// A thread reads so many values at once, to hide the time that global memory takes.
  static constexpr unsigned kLoads = 8;

  int agents = 0;
  int team_bits = 0;
  /// Where each stage's shares start. Stage k fills the rows from 2^k on.
  std::array<int, kMaxStages + 1> first_share = {};

  [[nodiscard]] COALIX_HOST_DEVICE constexpr int team() const { return 1 << team_bits; }

  /// A block is one team, or a warp of them.
  [[nodiscard]] COALIX_HOST_DEVICE constexpr int threads() const {
    return team_bits > kWarpBits ? team() : kWarpSize;
  }
  [[nodiscard]] COALIX_HOST_DEVICE constexpr int teams() const { return threads() >> team_bits; }

  /// Those after the first row, which one thread fills.
  [[nodiscard]] COALIX_HOST_DEVICE constexpr int stages() const {
    return agents - 1 > kRowBits ? agents - 1 - kRowBits : 0;
  }

  /// The doubles that a game takes: its table, and half as much for the last stage's scores.
  /// The number of rows is odd, so that teams start in different banks too.
  [[nodiscard]] COALIX_HOST_DEVICE constexpr unsigned room() const {
    return ((3U << stages()) / 2 | 1) * kRowStride;
  }

  /// Where the best score of a set without the last agent lies.
  COALIX_HOST_DEVICE static constexpr unsigned place_of_best(unsigned set) {
    return set + (set >> kRowBits) * (kRowStride - kRow);
  }

  /// A stage's scores wait where the next stage will write. The first row's are replaced in place.
  COALIX_HOST_DEVICE static unsigned place_of_score(unsigned coalition) {
    return place_of_best(coalition + highest_member(coalition & -kRow));
  }

  /// As a set, which is empty if `set` is.
  COALIX_HOST_DEVICE static unsigned highest_member(unsigned set) {
#ifdef __CUDA_ARCH__
    return set == 0 ? 0 : 0x80000000U >> __clz(static_cast<int>(set));
#else
    return std::bit_floor(set);
#endif
  }
};

struct TeamPlan {
  TeamShape shape;
  std::vector<RowShare> shares;
};

/// With the size of team that suits so many agents.
TeamPlan plan_teams(int agents);

}  // namespace coalix::detail
