#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "model/pair_problem.hpp"

namespace coalix::detail {

enum class PairState : std::uint8_t { open, together, apart };

/// Which pairs a node of the tree has put together or apart, and all that follows from that.
class PairDecisions {
 public:
  PairDecisions(int agents, int max_size);

  [[nodiscard]] int agents() const { return static_cast<int>(next_.size()); }
  [[nodiscard]] PairState state(int a, int b) const { return states_[place(a, b)]; }

  /// Returns false, and changes nothing, if that contradicts what is decided or the largest size.
  [[nodiscard]] bool decide(int a, int b, PairState state);

  /// For `undo`.
  [[nodiscard]] std::size_t mark() const { return trail_.size(); }
  void undo(std::size_t mark);

  /// The groups that are together so far.
  [[nodiscard]] Labelling groups() const;

 private:
  /// A pair that was open, or else two whose rings were joined.
  struct Change {
    std::int16_t a;
    std::int16_t b;
    bool is_join;
  };

  [[nodiscard]] std::size_t place(int a, int b) const { return a * next_.size() + b; }
  void for_each_partner(int agent, auto visit) const;
  void set(int a, int b, PairState state);

  int max_size_;
  std::vector<PairState> states_;
  /// Each group is a ring.
  std::vector<int> next_;
  std::vector<Change> trail_;
};

}  // namespace coalix::detail
