// A SetProblem in whole numbers, as the tree of prices sees it. See price_step.hpp.
#pragma once

#include <cmath>
#include <coalix/layouts/host_device.hpp>
#include <cstddef>
#include <span>

#include "device/tree/node.hpp"

namespace coalix::detail {

/// A node has a word for each column: one of these, or else the share of it that the linear program
/// takes. Then it has a price for each row.
constexpr NodeWord kDropped = -1;
constexpr NodeWord kTaken = -2;

/// A column's index fits in so many bits.
constexpr int kColumnBits = 22;

struct PriceTree {
  struct Column {
    /// Its entries in `members` and `counts`.
    int begin;
    int end;
    int value;
    /// How much it moves the bound to decide on this column, beside others.
    float weight;
    /// How far its share moves for a unit of gain.
    float step;
  };

  struct Row {
    int least;
    int most;
    /// How far its price would move for a unit of share too many, if it had one column.
    float pace;
  };

  std::span<const Column> columns;
  std::span<const Row> rows;
  std::span<const int> members;
  /// Empty if all are 1.
  std::span<const int> counts;
  /// The share that stands for all of a column.
  int whole;
  /// No price is larger in size, so that no column's prices add up to more than 2^30.
  int dearest;

  [[nodiscard]] constexpr int column_count() const { return static_cast<int>(columns.size()); }
  [[nodiscard]] constexpr int row_count() const { return static_cast<int>(rows.size()); }
  [[nodiscard]] constexpr int first_price() const { return padded(column_count()); }
  [[nodiscard]] constexpr int node_words() const { return first_price() + padded(row_count()); }

  /// What a PriceScratch takes.
  [[nodiscard]] constexpr std::size_t scratch_bytes(std::size_t lanes) const {
    return sizeof(int) * ((3 * lanes + 4) * first_price() + 4 * lanes * padded(row_count()));
  }

  template <class Visit>
  void for_each_array(Visit visit) {
    visit(columns);
    visit(rows);
    visit(members);
    visit(counts);
  }
};

/// How far a bound is above a bar, from 0 to the largest int.
COALIX_HOST_DEVICE inline int lead_over(double bound, double bar) {
  return bound > bar ? static_cast<int>(fmin(bound - bar, 0x1p31 - 1)) : 0;
}

/// What a step has made of a node.
struct PriceVerdict {
  double bound;
  /// Of the columns that it has taken, if they are a solution.
  double value;
  /// The column to branch on, or −1 if none is left, and its value less its prices.
  int column;
  double gain;

  /// Without the column in the node, and with it in the spare.
  [[nodiscard]] COALIX_HOST_DEVICE NodeOutcome outcome(const NodeTask& task) const {
    if (column < 0) return {.found = value};
    if (task.spare == nullptr) return {.node = bound};
    return {.node = gain > 0 ? bound - gain : bound, .spare = gain < 0 ? bound + gain : bound};
  }

  /// Once both are copies of the node.
  COALIX_HOST_DEVICE void branch(const NodeTask& task) const {
    if (column < 0 || task.spare == nullptr) return;
    task.node[column] = kDropped;
    task.spare[column] = kTaken;
  }
};

}  // namespace coalix::detail
