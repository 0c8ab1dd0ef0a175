#include "device/stock/states.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

namespace coalix::detail {

double count_states(std::span<const int> capacity) {
  double count = 1;
  for (const int units : capacity) count *= units + 1;
  return count;
}

// A tile has all stocks of the last few goods, for a range of the units of the good before them.
StockStates::StockStates(std::vector<int> most_units)
    : capacity(std::move(most_units)), within_tile(kStockTileSize), ones_(capacity.size()) {
  std::uint64_t tile_size = 1;
  std::uint64_t run = 1;  // the states of all those goods
  PackedUnits one = 1;
  for (std::size_t good = capacity.size(); good-- > 0;) {
    const std::uint64_t stride = count;
    ones_[good] = {stride, one};
    count *= capacity[good] + 1;
    full += one * capacity[good];
    one <<= std::bit_width(static_cast<unsigned>(capacity[good]));
    borders |= one;
    if (stride > kStockTileSize || one > std::numeric_limits<TileUnits>::max()) continue;
    run = count;
    tile_size = std::min(count, kStockTileSize / stride * stride);
  }
  for (std::uint64_t i = 0; i < tile_size; ++i) within_tile[i] = stock_at(i);
  for (std::uint64_t start = 0; start < count; start += run) {
    for (std::uint64_t first = start; first < start + run; first += tile_size) {
      tiles.push_back(
          {first, stock_at(first), static_cast<int>(std::min(tile_size, start + run - first))});
    }
  }
}

std::optional<StockPlace> StockStates::place(int good, int units) const {
  if (units > capacity[good]) return std::nullopt;
  return ones_[good] * units;
}

bool StockStates::covers(std::span<const int> stock) const {
  return std::ranges::equal(stock, capacity, std::less_equal());
}

StockPlace StockStates::place(std::span<const int> stock) const {
  StockPlace sum;
  for (int good = 0; good < std::ssize(stock); ++good) sum = sum + ones_[good] * stock[good];
  return sum;
}

PackedUnits StockStates::stock_at(std::uint64_t index) const {
  PackedUnits stock = 0;
  for (const StockPlace& one : ones_) {
    stock += index / one.index * one.units;
    index %= one.index;
  }
  return stock;
}

}  // namespace coalix::detail
