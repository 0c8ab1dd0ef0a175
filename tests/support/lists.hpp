// Lists of allowed coalitions to test on.
#pragma once

#include <coalix/coalix.hpp>
#include <vector>

#include "support/games.hpp"

namespace coalix::test {

using List = std::vector<Coalition>;
using Members = std::vector<int>;

/// Too many for masks.
constexpr int kWide = 70;

Members run_of(int first, int end);

/// Bit 0 stands for the agent `first`.
Members members_from(Mask mask, int first = 0);

/// Adds a singleton worth 0 for each of the agents from `first` on.
Game padded(List list, int first, int agents = kWide);

/// Singletons, and random coalitions of 2 to 5 that are worth about their size.
List tangle(int agents, int rows);

/// The value of every partition that obeys the rules, best first, by a plain search for exact
/// covers. Each coalition is listed once.
std::vector<double> all_values(int agents, List list, const Options& rules);

/// Solves the list, and checks the result and its runners-up against those values.
void check_against_brute_force(int agents, const List& list, const Options& options);

/// Checks that these are rows of the list that partition the agents, obey the rules, and add up.
void check_rows(const List& chosen, double value, int agents, const List& list,
                const Options& rules = {});

}  // namespace coalix::test
