// The depth-first half of the word-sized search. See search.hpp.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "sparse/memo.hpp"

namespace coalix::detail {

/// Some disjoint columns, and the ways to go on. A branching rule adds what else it needs.
template <class Set, class Option>
struct SearchNode {
  SearchNode() {}  // NOLINT(*-equals-default,*-member-init): clearing the shares would take long

  /// The column that led here, unless that was a row's staying unused.
  std::optional<Part> last;
  /// The rows that are still open, and the loss so far.
  Set left = 0;
  double spent = 0;
  PrefixValue prefix;
  /// It holds all that fit, and may hold others.
  std::span<const Option> options;
  /// The children are among the numbers next, next + stride and so on, before `end`.
  std::size_t next = 0;
  std::size_t stride = 1;
  std::size_t end = 0;
  /// Whether nothing below it has been found, or left to another worker.
  bool is_barren = true;
  /// For each open row, the least that an option with it loses for each of its rows.
  std::array<double, 8 * sizeof(Set)> shares;
};

/// What one worker has done in one turn.
struct Turn {
  /// Only solutions that lose less are wanted.
  double limit = kInfinity;
  /// In options scanned.
  std::uint64_t work = 0;
  std::vector<Solution> found = {};
  std::vector<std::pair<Memo::Remainder, PrefixValue>> visits = {};
};

template <class Visit>
void for_each_member(Mask set, Visit visit) {
  for (; set != 0; set &= set - 1) visit(lowest_agent(set));
}

__extension__ using DoubleMask = unsigned __int128;

template <class Visit>
void for_each_member(DoubleMask set, Visit visit) {
  for_each_member(static_cast<Mask>(set), visit);
  for_each_member(static_cast<Mask>(set >> kMaskBits), [&](int row) { visit(kMaskBits + row); });
}

/// Searches part of the tree, a turn at a time.
template <class Branching>
class Worker {
 public:
  /// The memo and the incumbents change only between turns.
  Worker(const typename Branching::Space& space, const Memo& memo, const Incumbents& incumbents)
      : rule_(space), memo_(memo), incumbents_(incumbents) {}

  /// Takes on the whole tree.
  void start(double limit) {
    turn_.limit = limit;
    path_.push_back(rule_.root());
    enter();
  }

  [[nodiscard]] bool is_idle() const { return path_.empty(); }

  /// The depth of the highest node that has children to spare, if any does.
  [[nodiscard]] std::optional<std::size_t> depth_to_share() const {
    const auto found = std::ranges::find_if(
        path_, [](const auto& node) { return node.next + node.stride < node.end; });
    return found != path_.end() ? std::optional(found - path_.begin()) : std::nullopt;
  }

  /// Takes every other child of that node. The options are borrowed, so no worker may run before
  /// this one has settled in.
  void take_from(Worker& other, std::size_t depth) {
    for (auto& node : std::span(other.path_).first(depth + 1)) node.is_barren = false;
    path_.assign(other.path_.begin(), other.path_.begin() + static_cast<std::ptrdiff_t>(depth) + 1);
    for (auto& above : std::span(path_).first(depth)) above.end = 0;
    auto& own = path_.back();
    own.next += own.stride;
    own.stride = other.path_[depth].stride *= 2;
    borrows_ = depth > 0;
  }

  [[nodiscard]] bool borrows() const { return borrows_; }

  void settle_in() {
    if (std::exchange(borrows_, false)) rule_.adopt(path_);
  }

  /// Searches until about `work` is done, or nothing is left.
  void run(std::uint64_t work, double limit) {
    turn_.limit = limit;
    while (!path_.empty() && turn_.work < work) {
      auto& node = path_.back();
      if (node.next >= node.end) {
        if (Branching::kHasOwnMemo && !wants_one() && node.is_barren) note(node);
        path_.pop_back();
        continue;
      }
      const std::size_t index = std::exchange(node.next, node.next + node.stride);
      ++turn_.work;
      if (const auto option = rule_.child(path_, index, turn_.limit)) try_child(*option, index);
    }
  }

  Turn end_turn() { return std::exchange(turn_, {}); }

  /// Between turns, and once it has settled in.
  void write(Writer& writer) const { rule_.write(path_, writer); }

  void read(Reader& reader) {
    path_ = rule_.read(reader);
    turn_ = {};
  }

 private:
  static constexpr std::uint64_t kWorkPerChild = 25;
  static constexpr std::uint64_t kWorkPerNode = 100;
  static constexpr std::uint64_t kWorkPerSolution = 400;

  /// A node with fewer options is quicker to search again than to remember.
  static constexpr std::size_t kLeastOptionsToNote = 16;

  void try_child(const auto& option, std::size_t index) {
    const auto& parent = path_.back();
    const auto left = parent.left ^ option.members;
    const double spent = parent.spent + option.loss;
    turn_.work += kWorkPerChild;

    const double floor = rule_.least_share_after(parent, option);
    double bound = spent;
    for_each_member(left, [&](int row) { bound += std::max(floor, parent.shares[row]); });
    if (!(bound < turn_.limit)) return;
    if (!rule_.try_to_close(path_, option, turn_,
                            [this](std::span<const Part> last) { offer(last); })) {
      return;
    }

    const std::optional<Part> last = rule_.part_of(option);
    const PrefixValue prefix = last ? rule_.extend(parent.prefix, option, *last) : parent.prefix;
    if (memo_.knows_better(rule_.remainder(left, path_.size()), prefix)) return;
    turn_.work += kWorkPerNode;
    auto& node = path_.emplace_back();
    node.last = last;
    node.left = left;
    node.spent = spent;
    node.prefix = prefix;
    rule_.narrow(path_, option, index, turn_);
    enter();
  }

  /// Plans the last node's children, or drops it.
  void enter() {
    const auto& node = path_.back();
    const auto left_before = node.left;
    bool goes_on = rule_.plan(path_, turn_);
    if (goes_on && node.left == 0) {
      offer({});
      goes_on = false;
    }
    const Memo::Remainder remainder = rule_.remainder(node.left, path_.size() - 1);
    if (!goes_on || (node.left != left_before && memo_.knows_better(remainder, node.prefix))) {
      path_.pop_back();
    } else if (wants_one()) {
      note(node);
    }
  }

  /// In a memo that serves one search, every note is followed up. So it outranks its equals too.
  void note(const auto& node) {
    if (!node.prefix.exact || !rule_.is_told_by_remainder(node) || path_.size() == 1 ||
        node.options.size() < kLeastOptionsToNote) {
      return;
    }
    turn_.visits.emplace_back(rule_.remainder(node.left, path_.size() - 1), node.prefix);
    if (Branching::kHasOwnMemo) turn_.visits.back().second.rank = ~std::uint64_t{0};
  }

  /// With runners-up, a worse way to the same remainder still counts, unless the better was barren.
  [[nodiscard]] bool wants_one() const { return incumbents_.top() == 1; }

  void offer(std::span<const Part> last_parts) {
    std::vector<Part> parts;
    for (auto& node : path_) {
      node.is_barren = false;
      if (node.last) parts.push_back(*node.last);
    }
    parts.insert(parts.end(), last_parts.begin(), last_parts.end());
    turn_.work += kWorkPerSolution;
    const Sum value = turn_.found.emplace_back(rule_.solution_of(std::move(parts), turn_)).value();
    if (wants_one() && std::isfinite(value.rounded())) {
      turn_.limit = std::min(turn_.limit, rule_.limit_for(incumbents_.cutoff_for(value)));
    }
  }

  Branching rule_;
  const Memo& memo_;
  const Incumbents& incumbents_;
  std::vector<typename Branching::Node> path_;
  bool borrows_ = false;
  Turn turn_;
};

}  // namespace coalix::detail
