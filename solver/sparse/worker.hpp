#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "device/backend.hpp"
#include "sparse/memo.hpp"
#include "sparse/survivors.hpp"

namespace coalix::detail {

/// What the workers of a search share. It changes only between their turns.
struct SearchState {
  const Survivors& survivors;
  const LossGauge& gauge;
  const Memo& memo;
  /// Only partitions that lose less are wanted.
  double limit;
  const Incumbents& incumbents;

  /// Whether runners-up are wanted too. Then a worse way to the same remainder still counts.
  [[nodiscard]] bool ranks() const { return incumbents.top() > 1; }
};

/// A depth-first search of part of the tree, which runs a turn at a time.
///
/// At each node it branches in whichever of three ways has the fewest children:
///   - on the coalition of the agent who is hardest to place;
///   - on the coalition with the least share. Not every one can lose more than the average that the
///     limit leaves for a member, and no earlier option need be looked at again;
///   - on the least share among coalitions with at most a third of those who are left. Only a split
///   in two has none.
/// The last coalition is looked up.
class Worker {
 public:
  /// What a turn brings back.
  struct Report {
    std::vector<Solution> found;
    std::vector<std::pair<Memo::Remainder, PrefixValue>> visits;
    /// In options scanned.
    std::uint64_t work = 0;
  };

  explicit Worker(const SearchState& state) : state_(state) {}

  /// Takes on the whole tree.
  void start();

  [[nodiscard]] bool is_idle() const { return path_.empty(); }

  /// The depth of the highest node that has children to spare, if any does.
  [[nodiscard]] std::optional<std::size_t> depth_to_share() const;

  /// Takes every other child of that node. The options are borrowed, so no worker may run before
  /// this one has settled in.
  void take_from(Worker& other, std::size_t depth);
  [[nodiscard]] bool borrows() const { return borrows_; }
  void settle_in();

  /// Searches until about `work` is done, or nothing is left.
  void run(std::uint64_t work);

  Report take_report() { return std::exchange(report_, {}); }

 private:
  enum class Branching : std::uint8_t { agent, share, third };

  /// Some disjoint coalitions, and the ways to go on.
  struct Node {
    Part last;
    Mask left = 0;
    double spent = 0;
    PrefixValue prefix;
    /// By rising share. It holds all that fit, and may hold others.
    std::span<const Option> options;
    /// The room in the arena that this node and those above it take.
    std::size_t arena_used = 0;
    Branching branching = Branching::share;
    /// Whom every child must hold.
    Mask agent = 0;
    /// The children are among options next, next + stride and so on, before `end`.
    std::size_t next = 0;
    std::size_t stride = 1;
    std::size_t end = 0;
    /// For each agent who is left, the least share of an option that holds it.
    std::array<double, kMaskBits> shares{};
  };

  /// Whether an option can be the next coalition after the last node.
  [[nodiscard]] bool fits(const Option& option) const;
  void try_child(std::size_t index);
  void offer(std::span<const Part> last_parts);
  void narrow(Node& node, std::span<const Option> options, int small, double least_share);
  std::size_t intersect(std::span<const Option> options, Mask taken, std::span<Option> out);
  bool plan_branching(Node& node);
  void choose_branching(Node& node, Mask hardest, std::size_t first_of_hardest);
  [[nodiscard]] std::size_t arena_size() const;
  Option* arena();

  const SearchState& state_;
  double limit_ = kInfinity;
  std::vector<Node> path_;
  Buffer<Option> arena_{nullptr, nullptr};
  boost::dynamic_bitset<> fitting_;
  bool borrows_ = false;
  Report report_;
};

}  // namespace coalix::detail
