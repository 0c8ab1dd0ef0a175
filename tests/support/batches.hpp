// Batches to test on, and their answers by plain loops.
#pragma once

#include <coalix/coalix.hpp>
#include <string_view>
#include <vector>

#include "support/games.hpp"

namespace coalix::test {

/// So many games end to end, of the kinds in turn. The empty coalition is worth NaN.
Values nasty_batch(const std::vector<std::string_view>& kinds, int agents, std::size_t games);

/// Games of small whole numbers of either sign, with many ties.
Values whole_batch(int agents, std::size_t games);

/// Checks each game's value, and that the highest agent who is left always has the lowest of her
/// best coalitions.
void check_batch(const BatchResult& result, const Values& tables, int agents);

/// NaN equals NaN.
bool same_answers(const BatchResult& a, const BatchResult& b);

}  // namespace coalix::test
