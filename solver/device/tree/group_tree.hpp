// A packing as a graph of conflicts, in whole numbers. See group_step.hpp.
#pragma once

#include <cstddef>
#include <span>

#include "device/tree/node.hpp"

namespace coalix::detail {

/// A set of columns has a bit for each, and takes so many words.
constexpr int set_words(int columns) { return padded((columns + 31) / 32); }

/// A node is a search that is under way. It has its depth in the first word, and then that many
/// levels. A level is one of these, the set of columns that still fit, and the set of those among
/// them that it has yet to branch on.
struct GroupLevel {
  /// Of the columns that the levels above have taken.
  int value;
  /// The one that it took last.
  int column;
};

struct GroupTree {
  /// Of each column. No `levels` of them add up to more than 2^30 in size.
  std::span<const int> values;
  /// For each column, the set of the others that cannot win with it.
  std::span<const NodeWord> conflicts;
  /// One more than the most columns that a solution can have.
  int levels;

  [[nodiscard]] constexpr int column_count() const { return static_cast<int>(values.size()); }
  [[nodiscard]] constexpr int words() const { return set_words(column_count()); }

  /// Where the parts of a node begin.
  [[nodiscard]] constexpr int level_at(int depth) const {
    return kNodeAlignment + depth * (kNodeAlignment + 2 * words());
  }
  [[nodiscard]] constexpr int fitting_at(int depth) const {
    return level_at(depth) + kNodeAlignment;
  }
  [[nodiscard]] constexpr int branches_at(int depth) const { return fitting_at(depth) + words(); }
  [[nodiscard]] constexpr int node_words() const { return level_at(levels); }

  /// What a GroupScratch takes, whatever the lanes: a word, 32 ints and 32 shorts for each word of
  /// a set, and as many words for each lane of a warp.
  [[nodiscard]] constexpr std::size_t scratch_bytes(std::size_t /*lanes*/) const {
    return std::size_t{4 + 32 * 4 + 32 * 2} * scratch_words();
  }
  [[nodiscard]] constexpr int scratch_words() const { return (words() + 31) / 32 * 32; }

  template <class Visit>
  void for_each_array(Visit visit) {
    visit(values);
    visit(conflicts);
  }
};

}  // namespace coalix::detail
