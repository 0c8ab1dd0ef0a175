#include "sparse/share_rule.hpp"

#include <boost/iterator/function_output_iterator.hpp>
#include <functional>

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

enum class Split : std::uint8_t { agent, share, third };

/// Its options are in the order of rising shares.
struct ShareNode : SearchNode<Mask, Survivor> {
  /// The room in the arena that this node and those above it take.
  std::size_t arena_used = 0;
  Split split = Split::share;
  /// Whom every child must hold.
  Mask agent = 0;

  /// All but the options and the shares.
  static auto fields(auto& self) {
    return std::tie(self.last, self.left, self.spent, self.prefix, self.next, self.stride, self.end,
                    self.is_barren, self.arena_used, self.split, self.agent);
  }
};

/// A shorter search is simply done again after a restart.
constexpr double kLeastSecondsToKeep = 1;

class ShareRule {
 public:
  using Space = Survivors;
  using Node = ShareNode;
  static constexpr int kWorkers = 64;
  static constexpr std::uint64_t kFirstTurn = 1 << 13;
  static constexpr bool kHasOwnMemo = false;

  explicit ShareRule(const Survivors& survivors) : survivors_(survivors) {}

  [[nodiscard]] double limit_for(Sum cutoff) const { return survivors_.gauge.limit(cutoff); }
  [[nodiscard]] double least_loss() const {
    return survivors_.sizes.after(0).any[survivors_.agents];
  }

  [[nodiscard]] ShareNode root() const {
    ShareNode root;
    root.left = first_agents(survivors_.agents);
    root.options = survivors_.options;
    return root;
  }

  [[nodiscard]] std::optional<Survivor> child(std::span<const ShareNode> path, std::size_t index,
                                              double limit) const {
    const ShareNode& node = path.back();
    const Survivor& option = node.options[index];
    if ((option.members & node.agent) != node.agent || !fits(path, option, limit)) {
      return std::nullopt;
    }
    return option;
  }

  static double least_share_after(const ShareNode& parent, const Survivor& option) {
    return parent.split == Split::share ? option.share() : -kInfinity;
  }

  /// Offers the partition that the option completes, alone or with one more. Returns whether any
  /// with more than that can follow.
  bool try_to_close(std::span<const ShareNode> path, const Survivor& option, const Turn& turn,
                    auto offer) const {
    const Mask left = path.back().left ^ option.members;
    const double spent = path.back().spent + option.loss;
    if (left == 0) {
      offer(std::array{part_of(option)});
      return false;
    }
    const SizeBounds::Layer& sizes = survivors_.sizes.after(path.size());
    if (spent + sizes.whole[size_of(left)] < turn.limit) {
      const Candidate* last = survivors_.look_up.find(left);
      if (last != nullptr && spent + last->loss < turn.limit) {
        offer(std::array{part_of(option), Part{left, last->value}});
      }
    }
    const int small = small_size(path.back());
    return (small == 0 || size_of(option.members) <= small) &&
           spent + sizes.split[size_of(left)] < turn.limit;
  }

  [[nodiscard]] Part part_of(const Survivor& option) const {
    return {option.members, survivors_.look_up.find(option.members)->value};
  }

  static PrefixValue extend(const PrefixValue& prefix, const Survivor& /*option*/,
                            const Part& part) {
    return prefix.with(part);
  }

  static Solution solution_of(std::vector<Part> parts, Turn& /*turn*/) {
    return {std::move(parts)};
  }

  [[nodiscard]] Memo::Remainder remainder(Mask left, std::size_t taken) const {
    return {left, survivors_.sizes.is_layered() ? taken : 0};
  }

  static bool is_told_by_remainder(const ShareNode& /*node*/) { return true; }

  /// Gives the last node those of its parent's options that fit and have not had their turn, or all
  /// of them if the arena is too full for that.
  void narrow(std::span<ShareNode> path, const Survivor& chosen, std::size_t index, Turn& turn) {
    ShareNode& node = path.back();
    const ShareNode& parent = path[path.size() - 2];
    node.options = parent.options.subspan(parent.split == Split::share ? index + 1 : 0);
    node.arena_used = parent.arena_used;
    const Mask taken = first_agents(survivors_.agents) ^ node.left;
    Survivor* const kept = arena() + node.arena_used;
    const std::size_t room = (arena_size() - node.arena_used) / 2;
    const bool by_bitsets = node.arena_used == 0 && size_of(taken) >= kLeastTakenForBitsets;
    const std::size_t disjoint = by_bitsets ? intersect(node.options, taken, {kept, room}, turn)
                                            : copy_disjoint(node.options, taken, kept, room);
    turn.work += (by_bitsets ? 0 : node.options.size() / 3) + 2 * std::min(disjoint, room);
    if (disjoint >= room) return;

    const BySize<double>& others = survivors_.sizes.after(path.size()).any;
    const int size = size_of(node.left);
    const int small = small_size(parent);
    const double least_share = chosen.share();
    const double limit = turn.limit;
    const double spent = node.spent;
    std::size_t count = 0;
    for (const Survivor option : std::span(kept, disjoint)) {  // with no branch to mispredict
      const int members = size_of(option.members);
      const bool tried = members <= small && option.share() < least_share;
      kept[count] = option;
      count += spent + option.loss + others[size - members] < limit && !tried ? 1 : 0;
    }
    node.options = {kept, count};
    node.arena_used += count;
  }

  /// Copies the last node's options from another worker's arena.
  void adopt(std::span<ShareNode> path) {
    ShareNode& node = path.back();
    if (node.arena_used == 0) return;
    std::ranges::copy(node.options, arena());
    node.options = {arena(), node.options.size()};
    node.arena_used = node.options.size();
  }

  /// Returns whether the node can lead anywhere.
  bool plan(std::span<ShareNode> path, Turn& turn) const {
    ShareNode& node = path.back();
    const std::span<const Survivor> options = node.options;
    Mask unplaced = node.left;
    Mask hardest = 0;
    double bound = node.spent;
    std::size_t scanned = 0;
    for (; scanned < options.size() && unplaced != 0; ++scanned) {
      const Survivor& option = options[scanned];
      const Mask placed = option.members & unplaced;
      if (placed == 0 || !fits(path, option, turn.limit)) continue;
      const double share = option.share();
      for (Mask rest = placed; rest != 0; rest &= rest - 1) node.shares[lowest_agent(rest)] = share;
      bound += share * size_of(placed);
      hardest = placed & -placed;
      unplaced ^= placed;
    }
    turn.work += scanned;
    if (unplaced != 0 || !(bound < turn.limit)) return false;
    choose_branching(node, hardest, scanned - 1, turn);
    return true;
  }

  /// Options go as their place: among the survivors, or else in the arena. A node with no children
  /// left may still view another worker's arena.
  void write(std::span<const ShareNode> path, Writer& writer) const {
    writer(std::span(arena_.get(), path.empty() ? 0 : path.back().arena_used), path);
    for (const ShareNode& node : path) {
      const Survivor* const base = node.arena_used > 0 ? arena_.get() : survivors_.options.data();
      const bool has_options = node.end > 0;
      writer(has_options ? node.options.data() - base : 0, has_options ? node.options.size() : 0);
      if (has_options) for_each_member(node.left, [&](int agent) { writer(node.shares[agent]); });
    }
  }

  std::vector<ShareNode> read(Reader& reader) {
    const auto kept = reader.take<std::vector<Survivor>>();
    Reader::require(kept.size() <= arena_size());
    std::ranges::copy(kept, arena());
    auto path = reader.take<std::vector<ShareNode>>();
    for (ShareNode& node : path) {
      const auto all = node.arena_used > 0 ? std::span<const Survivor>(arena(), kept.size())
                                           : survivors_.options;
      const auto [first, count] = reader.take<std::pair<std::size_t, std::size_t>>();
      Reader::require(first + count <= all.size() && node.end <= count);
      node.options = all.subspan(first, count);
      if (node.end > 0) for_each_member(node.left, [&](int agent) { reader(node.shares[agent]); });
    }
    return path;
  }

 private:
  static int small_size(const ShareNode& node) {
    return node.split == Split::third ? size_of(node.left) / 3 : 0;
  }

  /// Whether an option can be the next coalition after the last node.
  [[nodiscard]] bool fits(std::span<const ShareNode> path, const Survivor& option,
                          double limit) const {
    const ShareNode& node = path.back();
    const BySize<double>& others = survivors_.sizes.after(path.size()).any;
    return (option.members & ~node.left) == 0 &&
           node.spent + option.loss + others[size_of(node.left ^ option.members)] < limit;
  }

  [[nodiscard]] std::size_t arena_size() const {
    return std::min(kArena, 6 * survivors_.options.size() + 2);
  }

  Survivor* arena() {
    if (!arena_) arena_ = allocate_host<Survivor>(arena_size() + kDisjointOverrun, false);
    return arena_.get();
  }

  /// `copy_disjoint` for options that run to the end of the survivors' own.
  std::size_t intersect(std::span<const Survivor> options, Mask taken, std::span<Survivor> out,
                        Turn& turn) {
    const Mask some = lowest_members(taken, kMostBitsets);
    fitting_ = survivors_.without[lowest_agent(some)];
    for (Mask rest = some & (some - 1); rest != 0; rest &= rest - 1) {
      fitting_ &= survivors_.without[lowest_agent(rest)];
    }
    turn.work += fitting_.num_blocks() * size_of(some) / 3;
    std::size_t count = 0;
    const Survivor* first = survivors_.options.data();
    // Whole blocks are several times faster than find_next.
    const auto take_block = [&](Mask block) {
      if (options.data() - first >= kMaskBits) block = 0;  // all come before the options
      for (; block != 0 && count < out.size(); block &= block - 1) {
        const Survivor& option = first[std::countr_zero(block)];
        out[count] = option;
        count += (option.members & taken) == 0 && &option >= options.data() ? 1 : 0;
      }
      first += std::min<std::ptrdiff_t>(kMaskBits, std::to_address(options.end()) - first);
    };
    boost::to_block_range(fitting_, boost::make_function_output_iterator(std::ref(take_block)));
    turn.work += 2 * count;
    return count;
  }

  /// Each count stops once it has lost.
  static void choose_branching(ShareNode& node, Mask hardest, std::size_t first_of_hardest,
                               Turn& turn) {
    const std::span<const Survivor> options = node.options;
    const int size = size_of(node.left);
    const auto is_open = [&](const Survivor& option) {
      return node.spent + option.share() * size < turn.limit;
    };
    node.end = std::ranges::partition_point(options, is_open) - options.begin();
    std::size_t fewest = node.end;

    std::size_t children = 0;
    std::size_t last = first_of_hardest;
    std::size_t i = first_of_hardest;
    for (; i < options.size() && children <= fewest; ++i) {
      const bool holds = (options[i].members & hardest) != 0;
      children += holds ? 1 : 0;
      last = holds ? i : last;
    }
    turn.work += i - first_of_hardest;
    if (children <= fewest) {
      node.split = Split::agent;
      node.agent = hardest;
      node.next = first_of_hardest;
      node.end = last + 1;
      fewest = children;
    }

    if (fewest < kLeastChildrenForThirds || size < 3) return;
    for (children = 0, i = 0; i < options.size() && kThirdsHandicap * children < fewest; ++i) {
      children += size_of(options[i].members) <= size / 3 ? 1 : 0;
    }
    turn.work += i;
    if (kThirdsHandicap * children < fewest) {
      node.split = Split::third;
      node.agent = 0;
      node.next = 0;
      node.end = options.size();
    }
  }

  const Survivors& survivors_;
  Buffer<Survivor> arena_{nullptr, nullptr};
  boost::dynamic_bitset<> fitting_;
};

}  // namespace

bool search_survivors(const Survivors& survivors, const SearchLimits& limits, Memo& memo,
                      Context& context, Incumbents& incumbents) {
  Search<ShareRule> search(survivors, limits, memo, incumbents);
  Checkpoint& checkpoint = context.checkpoint;
  if (!checkpoint.is_on()) return search.run(context);

  const std::string name = entry_name("prune/search", survivors.options, survivors.gauge.bound(0),
                                      limits, incumbents.to_beat());
  const Work before = context.spent();
  const auto spent = [&] { return context.spent() + before * -1; };
  std::optional<bool> outcome;
  Work earlier;
  const Write write = [&](Writer& writer) {
    writer(outcome, spent());
    incumbents.write(writer);
    writer(memo);
    if (!outcome) search.write(writer);
  };
  if (std::optional<Reader> saved = checkpoint.recall(name)) {
    (*saved)(outcome, earlier);
    incumbents.take_in(*saved);
    (*saved)(memo);
    if (outcome) {
      context.owe(earlier);
      return *outcome;
    }
    search.read(*saved);
  }
  const LiveEntry live(checkpoint, name, write);
  outcome = search.run(context, earlier);
  if (spent().seconds(1) >= kLeastSecondsToKeep) checkpoint.keep(name, write);
  return *outcome;
}

}  // namespace coalix::detail
