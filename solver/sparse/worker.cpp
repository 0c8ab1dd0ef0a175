#include "sparse/worker.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <boost/iterator/function_output_iterator.hpp>
#include <functional>

#include "base/memory.hpp"
#include "sparse/disjoint.hpp"

namespace coalix::detail {
namespace {

/// The options that the nodes of one path may hold between them: 16 MiB.
constexpr std::size_t kArena = 1 << 20;

/// Branching on a third looks up every option's complement too, and its children have the longest
/// lists. So it needs this many times fewer of them, and more than a few to save.
constexpr std::size_t kThirdsHandicap = 2;
constexpr std::size_t kLeastChildrenForThirds = 32;

/// Intersecting bitsets beats scanning once so many agents are taken, and gains little past so
/// many.
constexpr int kLeastTakenForBitsets = 5;
constexpr int kMostBitsets = 12;

/// A node with fewer options is quicker to search again than to remember.
constexpr std::size_t kLeastOptionsToNote = 16;

/// In options scanned.
constexpr std::uint64_t kWorkPerChild = 25;
constexpr std::uint64_t kWorkPerNode = 100;
constexpr std::uint64_t kWorkPerPartition = 400;

}  // namespace

void Worker::start() {
  limit_ = state_.limit;
  const Mask all = first_agents(state_.survivors.agents);
  path_.reserve(state_.survivors.agents + 1);
  Node& root = path_.emplace_back();
  root.left = all;
  root.options = state_.survivors.options;
  if (!plan_branching(root)) path_.clear();
}

std::optional<std::size_t> Worker::depth_to_share() const {
  const auto found = std::ranges::find_if(
      path_, [](const Node& node) { return node.next + node.stride < node.end; });
  return found != path_.end() ? std::optional(found - path_.begin()) : std::nullopt;
}

void Worker::take_from(Worker& other, std::size_t depth) {
  path_.reserve(state_.survivors.agents + 1);
  path_.assign(other.path_.begin(), other.path_.begin() + static_cast<std::ptrdiff_t>(depth) + 1);
  for (Node& above : std::span(path_).first(depth)) above.end = 0;
  Node& own = path_.back();
  own.next += own.stride;
  own.stride = other.path_[depth].stride *= 2;
  borrows_ = own.arena_used > 0;
}

void Worker::settle_in() {
  if (!std::exchange(borrows_, false)) return;
  Node& node = path_.back();
  std::ranges::copy(node.options, arena());
  node.options = {arena(), node.options.size()};
  node.arena_used = node.options.size();
}

std::size_t Worker::arena_size() const {
  return std::min(kArena, 6 * state_.survivors.options.size() + 2);
}

Option* Worker::arena() {
  if (!arena_) arena_ = allocate_host<Option>(arena_size() + kDisjointOverrun, false);
  return arena_.get();
}

void Worker::run(std::uint64_t work) {
  limit_ = state_.limit;
  while (!path_.empty() && report_.work < work) {
    Node& node = path_.back();
    if (node.next >= node.end) {
      path_.pop_back();
      continue;
    }
    const std::size_t index = node.next;
    node.next += node.stride;
    ++report_.work;
    const Option& option = node.options[index];
    if ((option.coalition & node.agent) == node.agent && fits(option)) {
      try_child(index);
    }
  }
}

bool Worker::fits(const Option& option) const {
  const Node& node = path_.back();
  const BySize<double>& others = state_.survivors.sizes.after(path_.size()).any;
  return (option.coalition & ~node.left) == 0 &&
         node.spent + option.loss + others[size_of(node.left ^ option.coalition)] < limit_;
}

void Worker::try_child(std::size_t index) {
  const Survivors& survivors = state_.survivors;
  const Node& parent = path_.back();
  const Option option = parent.options[index];
  const Mask left = parent.left ^ option.coalition;
  const double spent = parent.spent + option.loss;
  report_.work += kWorkPerChild;

  const bool by_share = parent.branching == Branching::share;
  const double floor = by_share ? option.share() : -kInfinity;
  double bound = spent;
  for (Mask rest = left; rest != 0; rest &= rest - 1) {
    bound += std::max(floor, parent.shares[lowest_agent(rest)]);
  }
  if (!(bound < limit_)) return;

  const auto part = [&] {
    return Part{option.coalition, survivors.look_up.find(option.coalition)->value};
  };
  if (left == 0) {
    offer(std::array{part()});
    return;
  }
  const SizeBounds::Layer& sizes = survivors.sizes.after(path_.size());
  if (spent + sizes.whole[size_of(left)] < limit_) {
    const Candidate* last = survivors.look_up.find(left);
    if (last != nullptr && spent + last->loss < limit_) {
      offer(std::array{part(), Part{left, last->value}});
    }
  }
  const int small = parent.branching == Branching::third ? size_of(parent.left) / 3 : 0;
  if (small > 0 && size_of(option.coalition) > small) return;
  if (!(spent + sizes.split[size_of(left)] < limit_)) return;

  const Part taken = part();
  const PrefixValue prefix = parent.prefix.with(taken);
  const Memo::Remainder remainder(left, survivors.sizes.is_layered() ? path_.size() : 0);
  if (state_.memo.knows_better(remainder, prefix)) return;
  report_.work += kWorkPerNode;
  Node& node = path_.emplace_back(Node{taken, left, spent, prefix, {}, parent.arena_used});
  narrow(node, parent.options.subspan(by_share ? index + 1 : 0), small, option.share());
  if (!plan_branching(node)) {
    path_.pop_back();
    return;
  }
  if (prefix.exact && !state_.ranks() && node.options.size() >= kLeastOptionsToNote) {
    report_.visits.emplace_back(remainder, prefix);
  }
}

void Worker::offer(std::span<const Part> last_parts) {
  Solution partition;
  for (const Node& node : std::span(path_).subspan(1)) partition.parts.push_back(node.last);
  partition.parts.insert(partition.parts.end(), last_parts.begin(), last_parts.end());
  report_.work += kWorkPerPartition;
  const Sum value = partition.value();
  if (!state_.ranks() && std::isfinite(value.rounded())) {
    limit_ = std::min(limit_, state_.gauge.limit(state_.incumbents.cutoff_for(value)));
  }
  report_.found.push_back(std::move(partition));
}

/// Gives the node those of the options that fit, or all of them if the arena is too full for that.
/// Those of up to `small` members are left out if their share is below `least_share`.
void Worker::narrow(Node& node, std::span<const Option> options, int small, double least_share) {
  const Mask taken = first_agents(state_.survivors.agents) ^ node.left;
  Option* const kept = arena() + node.arena_used;
  const std::size_t room = (arena_size() - node.arena_used) / 2;
  const bool by_bitsets = node.arena_used == 0 && size_of(taken) >= kLeastTakenForBitsets;
  const std::size_t disjoint = by_bitsets ? intersect(options, taken, {kept, room})
                                          : copy_disjoint(options, taken, kept, room);
  report_.work += (by_bitsets ? 0 : options.size() / 3) + 2 * std::min(disjoint, room);
  node.options = options;
  if (disjoint >= room) return;

  const BySize<double>& others = state_.survivors.sizes.after(path_.size()).any;
  const int size = size_of(node.left);
  const double limit = limit_;
  const double spent = node.spent;
  std::size_t count = 0;
  for (const Option option : std::span(kept, disjoint)) {  // with no branch to mispredict
    const int members = size_of(option.coalition);
    const bool tried = members <= small && option.share() < least_share;
    kept[count] = option;
    count += spent + option.loss + others[size - members] < limit && !tried ? 1 : 0;
  }
  node.options = {kept, count};
  node.arena_used += count;
}

/// `copy_disjoint` for options that run to the end of the survivors' own.
std::size_t Worker::intersect(std::span<const Option> options, Mask taken, std::span<Option> out) {
  const Survivors& survivors = state_.survivors;
  const Mask some = lowest_members(taken, kMostBitsets);
  fitting_ = survivors.without[lowest_agent(some)];
  for (Mask rest = some & (some - 1); rest != 0; rest &= rest - 1) {
    fitting_ &= survivors.without[lowest_agent(rest)];
  }
  report_.work += fitting_.num_blocks() * size_of(some) / 3;
  std::size_t count = 0;
  const Option* first = survivors.options.data();
  // Whole blocks are several times faster than find_next.
  const auto take_block = [&](Mask block) {
    if (options.data() - first >= kMaskBits) block = 0;  // all come before the options
    for (; block != 0 && count < out.size(); block &= block - 1) {
      const Option& option = first[std::countr_zero(block)];
      out[count] = option;
      count += (option.coalition & taken) == 0 && &option >= options.data() ? 1 : 0;
    }
    first += std::min<std::ptrdiff_t>(kMaskBits, std::to_address(options.end()) - first);
  };
  boost::to_block_range(fitting_, boost::make_function_output_iterator(std::ref(take_block)));
  report_.work += 2 * count;
  return count;
}

/// Returns whether the node can lead anywhere.
bool Worker::plan_branching(Node& node) {
  const std::span<const Option> options = node.options;
  Mask unplaced = node.left;
  Mask hardest = 0;
  double bound = node.spent;
  std::size_t scanned = 0;
  for (; scanned < options.size() && unplaced != 0; ++scanned) {
    const Option& option = options[scanned];
    const Mask placed = option.coalition & unplaced;
    if (placed == 0 || !fits(option)) continue;
    const double share = option.share();
    for (Mask rest = placed; rest != 0; rest &= rest - 1) node.shares[lowest_agent(rest)] = share;
    bound += share * size_of(placed);
    hardest = placed & -placed;
    unplaced ^= placed;
  }
  report_.work += scanned;
  if (unplaced != 0 || !(bound < limit_)) return false;
  choose_branching(node, hardest, scanned - 1);
  return true;
}

/// Each count stops once it has lost.
void Worker::choose_branching(Node& node, Mask hardest, std::size_t first_of_hardest) {
  const std::span<const Option> options = node.options;
  const int size = size_of(node.left);
  const auto is_open = [&](const Option& option) {
    return node.spent + option.share() * size < limit_;
  };
  node.end = std::ranges::partition_point(options, is_open) - options.begin();
  std::size_t fewest = node.end;

  std::size_t children = 0;
  std::size_t last = first_of_hardest;
  std::size_t i = first_of_hardest;
  for (; i < options.size() && children <= fewest; ++i) {
    const bool holds = (options[i].coalition & hardest) != 0;
    children += holds ? 1 : 0;
    last = holds ? i : last;
  }
  report_.work += i - first_of_hardest;
  if (children <= fewest) {
    node.branching = Branching::agent;
    node.agent = hardest;
    node.next = first_of_hardest;
    node.end = last + 1;
    fewest = children;
  }

  if (fewest < kLeastChildrenForThirds || size < 3) return;
  for (children = 0, i = 0; i < options.size() && kThirdsHandicap * children < fewest; ++i) {
    children += size_of(options[i].coalition) <= size / 3 ? 1 : 0;
  }
  report_.work += i;
  if (kThirdsHandicap * children < fewest) {
    node.branching = Branching::third;
    node.agent = 0;
    node.next = 0;
    node.end = options.size();
  }
}

}  // namespace coalix::detail
