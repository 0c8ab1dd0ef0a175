// The states of a seller: every stock up to a capacity, in a mixed-radix table whose last good
// counts fastest. So a sale or a return moves every state by the same offset.
#pragma once

#include <coalix/layouts/host_device.hpp>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace coalix::detail {

/// Units of each good, each in a bit field of its own.
using PackedUnits = std::uint64_t;

/// Their fields then take at most 52 bits.
constexpr double kMostStates = 0x1p40;

/// Whether the stock has at least these units of every good. If not, the subtraction borrows across
/// one of the `borders`, which are the bits just above the fields.
template <class Packed>
COALIX_HOST_DEVICE bool holds(Packed stock, Packed units, Packed borders) {
  return (((stock - units) ^ stock ^ units) & borders) == 0;
}

/// The low half of PackedUnits. It has the fields, and their borders, of all goods whose units
/// differ within a tile.
using TileUnits = std::uint32_t;

/// Eight states for each thread of a GPU's block. On a CPU, its 16 KB stay in the first cache.
constexpr int kStockTileSize = 2048;

/// A run of states. Its i-th has the tile's stock plus `StockStates::within_tile[i]`, so the first
/// has the least of every good, and the last the most.
struct StockTile {
  std::uint64_t first = 0;
  PackedUnits stock = 0;
  int size = 0;
};

/// Some units of each good: a stock, or a bundle.
struct StockPlace {
  std::uint64_t index = 0;
  PackedUnits units = 0;

  StockPlace operator+(const StockPlace& other) const {
    return {index + other.index, units + other.units};
  }
  StockPlace operator*(int times) const { return {index * times, units * times}; }
};

/// How many stocks there are up to this one. It may be infinite.
double count_states(std::span<const int> capacity);

class StockStates {
 public:
  /// For up to kMostStates.
  explicit StockStates(std::vector<int> most_units);

  [[nodiscard]] bool covers(std::span<const int> stock) const;

  /// Of a stock that they cover.
  [[nodiscard]] StockPlace place(std::span<const int> stock) const;

  /// Of so many units of one good. Nothing if they are beyond its capacity.
  [[nodiscard]] std::optional<StockPlace> place(int good, int units) const;

  std::vector<int> capacity;
  std::uint64_t count = 1;
  PackedUnits full = 0;
  PackedUnits borders = 0;
  std::vector<StockTile> tiles;
  /// It has kStockTileSize entries, of which a tile may use fewer.
  std::vector<PackedUnits> within_tile;

 private:
  [[nodiscard]] PackedUnits stock_at(std::uint64_t index) const;

  /// Of one unit of each good.
  std::vector<StockPlace> ones_;
};

}  // namespace coalix::detail
