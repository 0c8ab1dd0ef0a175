#pragma once

#include <coalix/layouts/mask.hpp>
#include <functional>
#include <span>
#include <vector>

namespace coalix::detail {

constexpr int kMostShapleyMembers = 32;

/// Each member's Shapley value in a game of up to kMostShapleyMembers. `read` writes the values of
/// the masks first, first + 1 and so on. It is asked for each mask once, in order, and what it
/// gives for the empty coalition is ignored.
std::vector<double> shapley_value(
    int members, const std::function<void(Mask first, std::span<double> values)>& read);

}  // namespace coalix::detail
