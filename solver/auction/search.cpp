// An allocation is worth the total price less the losses of its bids and idle items, so only bids
// that lose less than the gap can be in a better one. Depth first: the item with the fewest options
// takes each in turn, and the bids that still fit are handed down. The loss that is allowed widens
// in steps, so that the search never strays far beyond the optimum.
#include "auction/search.hpp"

#include <algorithm>
#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <utility>

#include "device/pricing.hpp"

namespace coalix::detail {
namespace {

constexpr double kSecondsPerStep = 3e-9;
constexpr std::size_t kStepsPerNode = 100;
constexpr std::size_t kStepsPerReport = 1 << 18;

constexpr std::size_t kEndless = std::size_t{1} << 62;

/// 100 MiB or so.
constexpr std::size_t kMostRemembered = 1 << 21;

/// Some items, by their bits.
struct Bits {
  std::array<Mask, 2> words{};

  void add(int index) { words[index / kMaskBits] |= bit(index % kMaskBits); }
  [[nodiscard]] bool has(int index) const {
    return contains(words[index / kMaskBits], index % kMaskBits);
  }
  [[nodiscard]] bool meets(const Bits& other) const {
    return ((words[0] & other.words[0]) | (words[1] & other.words[1])) != 0;
  }
  Bits operator-(const Bits& other) const {
    return {{words[0] & ~other.words[0], words[1] & ~other.words[1]}};
  }
  bool operator==(const Bits&) const = default;

  template <class Visit>
  void for_each(Visit visit) const {
    for (Mask rest = words[0]; rest != 0; rest &= rest - 1) visit(lowest_agent(rest));
    for (Mask rest = words[1]; rest != 0; rest &= rest - 1) visit(kMaskBits + lowest_agent(rest));
  }

  friend std::size_t hash_value(const Bits& bits) {
    return bits.words[0] ^ scramble(bits.words[1]);
  }
};

constexpr int kNone = -1;

/// A bid, or an item's staying idle.
struct Option {
  Bits items;
  double loss = 0;
  /// The loss for each of those items.
  double share = 0;
  /// Its one item that has no bit, if any.
  int tie = kNone;
  int row = kNone;
};

struct Node {
  Bits open;
  double spent = 0;
  /// Whether no bid has been dropped for its tie alone, so that `open` says all about the node.
  bool plain = true;
};

template <class T>
using ByBit = std::array<T, kMostSearchBits>;

class Search {
 public:
  Search(const Packing& packing, const Quote& quote, Context& context, Leaders& leaders,
         const Translation& translate)
      : packing_(packing),
        quote_(quote),
        context_(context),
        leaders_(leaders),
        translate_(translate) {
    const std::vector<int> bit_of = deal_bits();
    const double gap = leaders.gap(quote.total);
    for (const std::size_t j : packing.bids()) {
      const Row row = packing.component.rows[j];
      Option option{
          .items = {}, .loss = std::min(quote.loss(row), kLargestLoss), .row = static_cast<int>(j)};
      if (option.loss >= gap) continue;
      for (const int item : row.members) {
        if (bit_of[item] == kNone) option.tie = item;
        if (bit_of[item] != kNone) option.items.add(bit_of[item]);
      }
      const auto count = static_cast<double>(row.members.size() - (option.tie == kNone ? 0 : 1));
      option.share = option.loss < 0x1p-1000 ? 0 : option.loss / count;
      options_.push_back(option);
    }
    std::ranges::stable_sort(options_, {}, &Option::loss);
  }

  void run(double& bound) {
    double least = kInfinity;
    double most = 0;
    const auto observe = [&](double loss) {
      if (loss > 0) least = std::min(least, loss);
      most = std::max(most, loss);
    };
    std::ranges::for_each(options_, observe, &Option::loss);
    std::ranges::for_each(idle_, observe);
    const double gap = leaders_.gap(quote_.total);
    for (double reach = std::max(least, gap < kInfinity ? gap / 128 : 0);;) {
      const std::size_t before = steps_;
      explore(reach, kEndless);
      if (reach >= leaders_.gap(quote_.total) || reach > 2 * kMostSearchBits * most) break;
      Sum unseen = quote_.total;
      unseen += -reach * (1 - 0x1p-40);
      bound = std::min(bound, next_above(std::max(unseen, leaders_.best.front().value).rounded()));
      const bool was_quick = steps_ - before < kStepsPerReport / 8;
      if (!was_quick) explore(kInfinity, (steps_ - before) / 8);
      reach = next_above(reach * (was_quick ? 2 : 1.25));
    }
    context_.owe({kSecondsPerStep * static_cast<double>(steps_ - reported_)});
  }

 private:
  /// Ties get the bits that are left, if they lose by staying idle. Without one, that loss counts
  /// as 0 until an allocation's value is added up.
  std::vector<int> deal_bits() {
    const auto idle_loss = [&](int item) {
      return quote_.prices[item] - packing_.idle_value(item);
    };
    std::vector<int> items;
    for (int item = 0; item < packing_.items(); ++item) {
      if (!packing_.is_tie(item) || idle_loss(item) > 0) items.push_back(item);
    }
    std::ranges::stable_sort(
        items, {}, [&](int item) { return std::pair(packing_.is_tie(item), -idle_loss(item)); });
    std::vector<int> bit_of(packing_.items(), kNone);
    for (int index = 0; index < std::min<std::ptrdiff_t>(std::ssize(items), kMostSearchBits);
         ++index) {
      bit_of[items[index]] = index;
      idle_[index] = idle_loss(items[index]);
      all_.add(index);
    }
    return bit_of;
  }

  /// Visits the allocations that lose less than `reach`, or as many as it gets to in so many steps.
  /// A brief look without a reach yields a good allocation to be stopped with.
  void explore(double reach, std::size_t steps) {
    reach_ = reach;
    last_step_ = steps_ + steps;
    update_limit();
    visit({all_}, 0, options_);
  }

  void update_limit() {
    limit_ = std::min(reach_, leaders_.gap(quote_.total));
    if (limit_ < remembered_under_ / 4) {  // whose rounding is too coarse now
      least_losses_.clear();
      remembered_under_ = 0;
    }
  }

  void count_steps(std::size_t steps) {
    steps_ += steps;
    if (steps_ - reported_ < kStepsPerReport) return;
    context_.spend(
        {kSecondsPerStep * static_cast<double>(steps_ - std::exchange(reported_, steps_))});
  }

  void offer_path() {
    ++leaves_;
    leaders_.offer(translate_(packing_.choose(path_)));
    update_limit();
    count_steps(kStepsPerNode * (packing_.items() + leaders_.best.size() / 100));
  }

  /// `options` are the bids that fit, those that lose least first.
  void visit(Node node, std::size_t depth, std::span<const Option> options) {
    ByBit<int> counts{};
    ByBit<double> floors = idle_;
    std::size_t steps = kStepsPerNode;
    for (const Option& option : options) {
      if (node.spent + option.loss >= limit_) break;
      option.items.for_each([&](int i) {
        ++counts[i];
        floors[i] = std::min(floors[i], option.share);
        ++steps;
      });
    }
    count_steps(steps);

    Bits open;
    double due = 0;
    int scarcest = kNone;
    node.open.for_each([&](int i) {
      if (counts[i] == 0) {
        node.spent += idle_[i];
        return;
      }
      open.add(i);
      due += floors[i];
      if (scarcest == kNone || counts[i] < counts[scarcest]) scarcest = i;
    });
    node.open = open;
    if (node.spent + due >= limit_) return;
    if (scarcest == kNone) {
      offer_path();
      return;
    }
    const auto known = least_losses_.find(open);
    if (known != least_losses_.end() && node.spent + known->second >= limit_) return;

    const std::size_t leaves = leaves_;
    branch(node, depth, options, scarcest, floors);
    if (node.plain && reach_ < kInfinity && leaves == leaves_ &&
        least_losses_.size() < kMostRemembered) {
      least_losses_[open] = limit_ - node.spent;
      remembered_under_ = std::max(remembered_under_, limit_);
    }
  }

  void branch(const Node& node, std::size_t depth, std::span<const Option> options, int item,
              const ByBit<double>& floors) {
    auto& [own, others, fitting] = levels_[depth];
    own.clear();
    others.clear();
    for (const Option& option : options) {
      if (node.spent + option.loss >= limit_) break;
      (option.items.has(item) ? own : others).push_back(option);
    }
    Option idle{.items = {}, .loss = idle_[item]};
    idle.items.add(item);
    own.insert(std::ranges::upper_bound(own, idle.loss, {}, &Option::loss), idle);
    fitting.resize(std::max(fitting.size(), others.size()));

    for (const Option& taken : own) {
      if (steps_ > last_step_) return;
      Node child{node.open - taken.items, node.spent + taken.loss, node.plain};
      double due = 0;
      child.open.for_each([&](int i) { due += floors[i]; });
      if (child.spent + due >= limit_) continue;
      const std::size_t count = keep_fitting(taken, others, child, fitting);
      if (taken.row != kNone) path_.push_back(taken.row);
      visit(child, depth + 1, {fitting.data(), count});
      if (taken.row != kNone) path_.pop_back();
    }
  }

  /// Copies the options that can join `taken` to the front of `fitting`, and counts them.
  std::size_t keep_fitting(const Option& taken, std::span<const Option> options, Node& child,
                           std::span<Option> fitting) {
    const int tie = taken.tie == kNone ? kNone - 1 : taken.tie;
    std::size_t count = 0;
    std::size_t seen = 0;
    for (; seen < options.size() && child.spent + options[seen].loss < limit_; ++seen) {
      const Option& other = options[seen];
      if (other.items.meets(taken.items)) continue;
      if (other.tie == tie) child.plain = false;
      if (other.tie != tie) fitting[count++] = other;
    }
    count_steps(seen);
    return count;
  }

  struct Level {
    std::vector<Option> own;
    std::vector<Option> others;
    std::vector<Option> fitting;
  };

  const Packing& packing_;
  const Quote& quote_;
  Context& context_;
  Leaders& leaders_;
  const Translation& translate_;
  Bits all_;
  ByBit<double> idle_{};
  std::vector<Option> options_;
  /// Allocations must lose less than the limit, which is the reach or the gap.
  double reach_ = 0;
  double limit_ = 0;
  ByBit<Level> levels_;
  std::vector<std::size_t> path_;
  boost::unordered_flat_map<Bits, double> least_losses_;
  double remembered_under_ = 0;
  std::size_t leaves_ = 0;
  std::size_t steps_ = 0;
  std::size_t last_step_ = 0;
  std::size_t reported_ = 0;
};

}  // namespace

void search_bids(const Packing& packing, const Quote& quote, Context& context, Leaders& leaders,
                 double& bound, const Translation& translate) {
  leaders.offer(translate(quote.rounded));
  bound = std::min(bound, quote.total.rounded());
  if (leaders.gap(quote.total) > 0) {
    Search(packing, quote, context, leaders, translate).run(bound);
  }
  bound = leaders.best.front().value.rounded();
}

}  // namespace coalix::detail
