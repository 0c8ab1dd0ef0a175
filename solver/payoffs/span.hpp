// The linear span of some coalitions. Once their payoffs are fixed, so are those of all within it.
//
// It is exact arithmetic modulo a prime of 61 bits. Each agent has a random mark, under the
// condition that the marks of each of those coalitions add up to 0. Then those of any other do so
// if it is in the span, and otherwise by a chance of 2^-61.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "device/pricing.hpp"

namespace coalix::detail {

class CoalitionSpan {
 public:
  explicit CoalitionSpan(int agents);

  /// Returns false if it is in the span already.
  bool add(std::span<const int> members);

  [[nodiscard]] bool is_whole() const { return rows_.size() == row_of_.size(); }
  [[nodiscard]] bool holds(std::span<const int> members);

  /// For up to kMaskBits agents.
  [[nodiscard]] SpanFilter filter();

 private:
  /// In echelon form: it has 1 at its pivot, and nothing at those of earlier rows.
  struct EchelonRow {
    int pivot;
    std::vector<std::pair<int, std::uint64_t>> others;
  };

  const std::vector<std::uint64_t>& marks();

  std::vector<EchelonRow> rows_;
  /// Of each agent who is a pivot, and otherwise −1.
  std::vector<int> row_of_;
  /// Empty if they are out of date.
  std::vector<std::uint64_t> marks_;
};

}  // namespace coalix::detail
