#include "plan/list_or_game.hpp"

#include <algorithm>
#include <bit>

#include "plan/costs.hpp"

namespace coalix::detail {
namespace {

/// The DP takes a millisecond or two for so many agents, whatever the list.
constexpr int kFewAgents = 18;

/// And seconds for so many, under any limit on the number of coalitions.
constexpr int kFewAgentsForCounts = 26;

/// In a longer list, passes over masks find the few that matter sooner.
constexpr std::size_t kLongList = 50'000;

/// Whether overlapping coalitions lead from any agent to any other.
bool links_everyone(int agents, std::span<const Mask> coalitions) {
  std::vector<Mask> groups;
  for (Mask joined : coalitions) {
    std::erase_if(groups, [&](Mask group) {
      const bool meets = (group & joined) != 0;
      if (meets) joined |= group;
      return meets;
    });
    if (joined == first_agents(agents)) return true;
    if (joined != 0) groups.push_back(joined);
  }
  return false;
}

}  // namespace

bool is_better_as_list(const Source& source, bool limits_count, const Planner& planner) {
  if (source.wide_list() != nullptr) return true;
  if (planner.wishes.method == Method::mip) return source.agents() > 0;
  const std::vector<Mask>* listed = source.listed();
  if (listed == nullptr || source.agents() <= kFewAgents) return false;
  // Components that a count ties together need HiGHS.
  if (limits_count && (source.agents() <= kFewAgentsForCounts || !planner.is_free())) {
    return false;
  }
  if (!links_everyone(source.agents(), *listed)) return true;
  std::size_t members = 0;
  for (const Mask coalition : *listed) members += size_of(coalition);
  const auto alone = std::ranges::count_if(*listed, std::has_single_bit<Mask>);
  const bool is_packing = alone == source.agents() && !limits_count;
  return planner.is_free() && ((is_packing && listed->size() < kLongList) ||
                               may_favour_mip(source.agents(), listed->size(), members));
}

}  // namespace coalix::detail
