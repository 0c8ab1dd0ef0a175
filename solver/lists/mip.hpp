#pragma once

#include <cstddef>
#include <optional>

#include "base/context.hpp"
#include "lists/component.hpp"
#include "lists/relaxation.hpp"

namespace coalix::detail {

/// Finds the `top` best partitions of a component of any width, or all if there are fewer, for a
/// standing that holds none yet. With a count, it leaves the prices alone. Throws Stopped.
///
/// Whole numbers are exact while a partition's values add up to less than 2^53 in size. Otherwise
/// a partition may be missed if it leads by less than 2^-37 of that size and 2^-38 of the distance
/// to the prices' bound, or by rounding.
void solve_by_mip(const Component& component, std::size_t top, std::optional<CountRange> count,
                  Context& context, Standing& standing);

}  // namespace coalix::detail
