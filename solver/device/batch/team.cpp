#include "device/batch/team.hpp"

#include <algorithm>

#include "model/cube.hpp"

namespace coalix::detail {
namespace {

/// The shares of a stage whose rows are numbered by `bits` bits, with at most 2^weight pairs each
/// where a warp has the lanes for that.
std::vector<RowShare> cut_rows(int bits, int weight, int lane_bits) {
  std::vector<RowShare> shares;
  for (int size = bits; size >= 0; --size) {
    const int cut_bits = std::clamp(size - weight, 0, lane_bits);
    for (Mask row = 0; row < bit(bits); ++row) {
      if (size_of(row) != size) continue;
      // Lanes that differ in the lowest bits read neighbouring rows, which share no bank.
      const Mask cut = lowest_members(row, cut_bits);
      for_each_coalition({0, cut}, [&](std::uint64_t, Mask fixed) {
        shares.push_back({static_cast<std::uint16_t>(row), static_cast<std::uint16_t>(fixed),
                          static_cast<std::uint16_t>(row ^ cut),
                          static_cast<std::uint16_t>(bit(cut_bits))});
      });
    }
  }
  shares.resize((shares.size() + bit(lane_bits) - 1) >> lane_bits << lane_bits);
  return shares;
}

/// How long the first warp takes, which has the most to do. The unit is a round of shuffles, of
/// which a pair of rows takes about four.
std::uint64_t duration(const std::vector<RowShare>& shares, int team) {
  std::uint64_t sum = 0;
  for (std::size_t i = 0; i < shares.size(); i += team) {
    sum += 4 * bit(size_of(shares[i].free)) + std::bit_width(shares[i].lanes);
  }
  return sum;
}

}  // namespace

TeamPlan plan_teams(int agents) {
  // With a thread for each 64 values, shared memory and registers run out together. The smallest
  // games gain from twice that, since neighbouring lanes then read neighbouring values.
  const int team_bits = agents < 8 ? agents - 5 : agents - 6;
  TeamPlan plan{{agents, std::clamp(team_bits, 1, TeamShape::kMaxTeamBits)}, {}};
  TeamShape& shape = plan.shape;
  const int lane_bits = std::min(shape.team_bits, kWarpBits);
  for (int stage = 0; stage < shape.stages(); ++stage) {
    std::vector<RowShare> best = cut_rows(stage, stage, lane_bits);
    for (int weight = stage - 1; weight >= std::max(0, stage - lane_bits - 1); --weight) {
      std::vector<RowShare> finer = cut_rows(stage, weight, lane_bits);
      if (duration(finer, shape.team()) < duration(best, shape.team())) best = std::move(finer);
    }
    plan.shares.insert(plan.shares.end(), best.begin(), best.end());
    shape.first_share[stage + 1] = static_cast<int>(plan.shares.size());
  }
  return plan;
}

}  // namespace coalix::detail
