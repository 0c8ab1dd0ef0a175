#pragma once

#include <vector>

#include "device/stock/sweeper.hpp"

namespace coalix::detail {

/// Writes one tile of `now`. It uses `scratch` as it likes.
SweepExtremes sweep_tile(const StockStates& states, const StockTile& tile,
                         const PeriodEvents& period, const double* later, double* now,
                         std::vector<StockEvent>& scratch);

}  // namespace coalix::detail
