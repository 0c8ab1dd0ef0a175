#pragma once

#include <cstddef>
#include <span>

#include "auction/venue.hpp"
#include "lists/component.hpp"

namespace coalix::detail {

/// Finds the `top` best allocations of a component that a Packing can take, by the method that
/// suits it, if it `is_free` to choose. `guess` is as for quote_prices. Throws Stopped, NoGpu and
/// OutOfMemory.
void settle(const Component& component, std::size_t top, std::span<const double> guess,
            bool is_free, Venue& venue, Standing& standing);

}  // namespace coalix::detail
