#pragma once

#include <cstddef>
#include <vector>

#include "auction/leaders.hpp"
#include "lists/component.hpp"

namespace coalix::detail {

/// An auction as a list of coalitions. Its agents are items: goods first, then the dummies and the
/// bidders that can win only once. Each item has one row to itself, which holds what it is worth
/// if it stays idle, and that is 0 or more. The other rows are bids.
class Packing {
 public:
  explicit Packing(const Component& part);

  [[nodiscard]] int items() const { return component.size(); }
  [[nodiscard]] const std::vector<std::size_t>& bids() const { return bids_; }
  [[nodiscard]] double idle_value(int item) const { return component.rows[idle_[item]].value; }

  /// Whether the item comes last in each of its bids. So no bid has two of these, and they need no
  /// bit of a mask. An XOR bidder is one.
  [[nodiscard]] bool is_tie(int item) const { return is_tie_[item]; }

  /// The items that are no ties.
  [[nodiscard]] int bits() const { return bits_; }

  [[nodiscard]] Leaders leaders(std::size_t top) const { return {top, whole_, bits_ + 1}; }

  /// Takes each of these bids in turn if it fits, and leaves the other items idle.
  [[nodiscard]] Choice choose(std::vector<std::size_t> rows) const;

  const Component& component;

 private:
  std::vector<std::size_t> idle_;
  std::vector<std::size_t> bids_;
  std::vector<bool> is_tie_;
  int bits_ = 0;
  bool whole_ = true;
};

}  // namespace coalix::detail
