#include "sparse/scarcity_rule.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "sparse/search.hpp"

namespace coalix::detail {
namespace {

constexpr int kNone = -1;

/// A column, or a row's staying unused.
template <class Set>
struct RowOption {
  Set members = 0;
  double loss = 0;
  /// The loss for each of those members.
  double share = 0;
  /// Its one row that has no bit, if any.
  int gub = kNone;
  int column = kNone;
};

/// Its options are in the order of rising shares.
template <class Set>
struct ScarcityNode : SearchNode<Set, RowOption<Set>> {
  /// The row that it branches on. The child at this place among the options leaves that unused.
  int row = 0;
  std::size_t unused = 0;
  /// Whether no column has been dropped for its GUB row alone. Only then can it be completed in
  /// every way that another node with the same open rows can, and so stand for that in the memo.
  bool plain = true;
};

/// A bit for each row that needs one.
class RowBits {
 public:
  /// GUB rows get the bits that are left, if they lose more than noise by staying unused.
  RowBits(const Relaxation& root, const GubRows& gubs, double noise)
      : bit_of(root.rows.size(), kNone) {
    const auto idle_loss = [&](int row) {
      return root.rows[row].has_slack() ? root.duals.premium(row) : kInfinity;
    };
    std::vector<int> rows;
    for (int row = 0; row < std::ssize(bit_of); ++row) {
      if (!gubs.is_gub[row] || idle_loss(row) > noise) rows.push_back(row);
    }
    std::ranges::stable_sort(rows, {},
                             [&](int row) { return std::pair(gubs.is_gub[row], -idle_loss(row)); });
    rows.resize(std::min<std::size_t>(rows.size(), kMostSearchBits));
    for (const int row : rows) {
      idle[count] = idle_loss(row);
      bit_of[row] = count++;
    }
    for (int row = 0; row < std::ssize(bit_of); ++row) {
      if (bit_of[row] == kNone) unseen_loss += idle_loss(row);
    }
  }

  std::vector<int> bit_of;
  int count = 0;
  /// What each row with a bit loses by staying unused, and what all the others do together.
  std::array<double, kMostSearchBits> idle{};
  double unseen_loss = 0;
};

/// The columns that lose less than the gap.
template <class Set>
struct RowSpace {
  RowSpace(const ScaledProblem& scaled, const Relaxation& relaxation, const RowBits& row_bits,
           const Incumbents& incumbents)
      : problem(scaled), root(relaxation), bits(row_bits) {
    const double gap = gap_of(incumbents);
    remembers = bits.unseen_loss <= 0x1p-10 * gap;
    if (remembers) margin = bits.unseen_loss;
    for (std::size_t k = 0; const std::size_t j : root.columns) {
      RowOption<Set> option{.loss = root.losses[k++], .column = static_cast<int>(j)};
      if (option.loss >= gap + margin) continue;
      int size = 0;
      for (const int row : problem.original.columns[j].members) {
        if (bits.bit_of[row] == kNone) {
          option.gub = row;
        } else {
          option.members |= Set{1} << bits.bit_of[row];
          ++size;
        }
      }
      option.share = option.loss / size;
      in_gap.push_back(option);
    }
  }

  /// Lets the next search see just the columns that lose less.
  void set_ceiling(double ceiling) {
    options.clear();
    std::ranges::copy_if(
        in_gap, std::back_inserter(options), [&](double loss) { return loss < ceiling; },
        &RowOption<Set>::loss);
    std::ranges::stable_sort(options, {}, &RowOption<Set>::share);
  }

  /// The factor covers the rounding of the gap, and that of a sum of 128 losses or shares.
  [[nodiscard]] double gap_of(Sum cutoff) const {
    const double gap = (root.duals.total - problem.scaled(cutoff)).rounded();
    const double unnoticed = cutoff.rounded() == 0 ? problem.margin(0) : 0;
    return gap + 0x1p-44 * std::abs(gap) + root.error - unnoticed;
  }

  [[nodiscard]] double gap_of(const Incumbents& incumbents) const {
    const std::optional<Sum> cutoff = incumbents.cutoff();
    return cutoff ? gap_of(*cutoff) : kInfinity;
  }

  const ScaledProblem& problem;
  const Relaxation& root;
  const RowBits& bits;
  std::vector<RowOption<Set>> in_gap;
  std::vector<RowOption<Set>> options;
  /// What rows without a bit lose by staying unused counts as 0 until a solution is added up. The
  /// memo holds only if every limit has that much more room.
  bool remembers = true;
  double margin = 0;
};

template <class Set>
class ScarcityRule {
 public:
  using Space = RowSpace<Set>;
  using Node = ScarcityNode<Set>;
  using Option = RowOption<Set>;
  static constexpr int kWorkers = 16;
  static constexpr std::uint64_t kFirstTurn = 1 << 15;
  static constexpr bool kHasOwnMemo = true;

  explicit ScarcityRule(const Space& space) : space_(space) {}

  [[nodiscard]] double limit_for(Sum cutoff) const { return space_.gap_of(cutoff) + space_.margin; }
  [[nodiscard]] double least_loss() const { return space_.margin; }

  [[nodiscard]] Node root() const {
    Node root;
    for (int row = 0; row < space_.bits.count; ++row) root.left |= Set{1} << row;
    root.options = space_.options;
    return root;
  }

  [[nodiscard]] std::optional<Option> child(std::span<const Node> path, std::size_t index,
                                            double /*limit*/) const {
    const Node& node = path.back();
    const Set row = Set{1} << node.row;
    if (index == node.unused) return Option{row, space_.bits.idle[node.row]};
    const Option& option = node.options[index - (index > node.unused ? 1 : 0)];
    return (option.members & row) != 0 ? std::optional(option) : std::nullopt;
  }

  static double least_share_after(const Node& /*parent*/, const Option& /*option*/) {
    return -kInfinity;
  }

  static bool try_to_close(std::span<const Node> /*path*/, const Option& /*option*/,
                           const Turn& /*turn*/, auto /*offer*/) {
    return true;
  }

  /// Until the solution is complete, its id is its index.
  [[nodiscard]] std::optional<Part> part_of(const Option& option) const {
    if (option.column == kNone) return std::nullopt;
    return Part{static_cast<std::uint64_t>(option.column), problem().columns[option.column].value};
  }

  /// A column adds its value, less what its rows were worth unused.
  [[nodiscard]] PrefixValue extend(const PrefixValue& prefix, const Option& option,
                                   const Part& part) const {
    PrefixValue next = prefix.with(part);
    for (const int row : problem().columns[option.column].members) {
      if (const double spare = problem().rows[row].spare; spare != 0) next = next.less(spare);
    }
    return next;
  }

  [[nodiscard]] Solution solution_of(const std::vector<Part>& parts, Turn& turn) const {
    const auto chosen = parts | std::views::transform(&Part::id);
    turn.work += 4 * problem().rows.size();
    return problem().found(std::vector<std::size_t>(chosen.begin(), chosen.end()));
  }

  static Memo::Remainder remainder(DoubleMask left, std::size_t /*depth*/) {
    return {static_cast<Mask>(left), static_cast<Mask>(left >> kMaskBits)};
  }

  [[nodiscard]] bool is_told_by_remainder(const Node& node) const {
    return node.plain && space_.remembers;
  }

  /// Gives the last node those of its parent's options that fit.
  void narrow(std::span<Node> path, const Option& chosen, std::size_t /*index*/, Turn& turn) {
    Node& node = path.back();
    const Node& parent = path[path.size() - 2];
    Option* const kept = room_at(path.size(), parent.options.size() + 1);
    const Set taken = chosen.members;
    const int gub = chosen.gub == kNone ? kNone - 1 : chosen.gub;
    const double most = turn.limit - node.spent;
    std::size_t count = 0;
    std::size_t disjoint = 0;
    for (const Option& other : parent.options) {  // with no branch to mispredict
      const std::size_t fits = ((other.members & taken) == 0 ? 1 : 0) & (other.loss < most ? 1 : 0);
      kept[count] = other;
      disjoint += fits;
      count += fits & (other.gub != gub ? 1 : 0);
    }
    turn.work += parent.options.size();
    node.plain = parent.plain && count == disjoint;
    node.options = {kept, count};
  }

  void adopt(std::span<Node> path) {
    std::span<const Option>& options = path.back().options;
    Option* const kept = room_at(path.size(), options.size());
    options = {kept, std::ranges::copy(options, kept).out};
  }

  /// Closes the rows that no column is left for. Returns whether the node can lead anywhere.
  bool plan(std::span<Node> path, Turn& turn) const {
    Node& node = path.back();
    const auto& idle = space_.bits.idle;
    Set unplaced = node.left;
    double due = 0;
    for (auto option = node.options.begin(); option != node.options.end() && unplaced != 0;
         ++option) {
      for_each_member(option->members & unplaced, [&](int row) {
        due += node.shares[row] = std::min(idle[row], option->share);
      });
      unplaced &= ~option->members;
    }
    for_each_member(unplaced, [&](int row) { node.spent += idle[row]; });
    node.left ^= unplaced;
    turn.work += node.options.size();
    if (!(node.spent + due < turn.limit)) return false;
    node.row = scarcest_row(node, turn);
    node.unused = std::ranges::upper_bound(node.options, idle[node.row], {}, &Option::share) -
                  node.options.begin();
    node.end = node.options.size() + 1;
    return true;
  }

 private:
  [[nodiscard]] const SetProblem& problem() const { return space_.problem.original; }

  static int scarcest_row(const Node& node, Turn& turn) {
    std::array<int, 8 * sizeof(Set)> counts{};
    for (const Option& option : node.options) {
      for_each_member(option.members, [&](int row) { ++counts[row]; });
    }
    std::pair scarcest(std::numeric_limits<int>::max(), 0);
    for_each_member(node.left, [&](int row) {
      scarcest = std::min(scarcest, {counts[row], row});
      turn.work += counts[row];
    });
    return scarcest.second;
  }

  Option* room_at(std::size_t depth, std::size_t count) {
    auto& [options, room] = levels_[depth];
    if (count > room) options = allocate_host<Option>(room = 2 * count, false);
    return options.get();
  }

  struct OptionStore {
    Buffer<Option> options{nullptr, nullptr};
    std::size_t room = 0;
  };

  const Space& space_;
  std::array<OptionStore, 8 * sizeof(Set) + 2> levels_;
};

template <class Set>
void deepen(RowSpace<Set> space, Context& context, Incumbents& incumbents) {
  constexpr double kQuickSeconds = 5e-5;
  constexpr double kSlowSeconds = 1e-3;
  const auto explore = [&](double reach, double seconds) {
    Memo memo;
    space.set_ceiling(std::min(reach, space.gap_of(incumbents)) + space.margin);
    Search<ScarcityRule<Set>>(space, {.ceiling = reach + space.margin, .seconds = seconds}, memo,
                              incumbents)
        .run(context);
  };

  std::vector<double> losses(space.bits.idle.begin(), space.bits.idle.end());
  for (const RowOption<Set>& option : space.in_gap) losses.push_back(option.loss);
  std::erase_if(losses, [](double loss) { return loss <= 0 || loss == kInfinity; });
  const double least = losses.empty() ? kInfinity : std::ranges::min(losses);
  const double beyond_all = losses.empty() ? 0 : 2 * kMostSearchBits * std::ranges::max(losses);
  const double first_gap = space.gap_of(incumbents);
  for (double reach = std::max({least, space.margin, first_gap < kInfinity ? first_gap / 128 : 0});
       first_gap > 0;) {
    const double before = context.work_seconds();
    explore(reach, kInfinity);
    if (reach >= space.gap_of(incumbents) || reach > beyond_all) break;
    const double unseen = (space.root.duals.total - Sum(reach * (1 - 0x1p-40))).rounded();
    incumbents.bound_by(space.problem.unscaled_above(unseen + space.root.error));
    // A brief look without a reach yields a good solution to be stopped with.
    const double seconds = context.work_seconds() - before;
    if (seconds > kSlowSeconds) explore(kInfinity, seconds / 8);
    reach = next_above(reach * (seconds > kQuickSeconds ? 1.25 : 2));
  }
}

}  // namespace

void search_set_problem(const ScaledProblem& problem, const Relaxation& root, const GubRows& gubs,
                        Context& context, Incumbents& incumbents) {
  const Sum best = incumbents.empty() ? Sum(-kInfinity) : problem.scaled(incumbents.best().value());
  const double noise = std::clamp(0x1p-16 * (root.duals.total - best).rounded(),
                                  0x1p-48 * root.magnitude, 0x1p-36 * root.magnitude);
  const RowBits bits(root, gubs, noise);
  if (bits.count <= kMaskBits) {
    deepen<Mask>({problem, root, bits, incumbents}, context, incumbents);
  } else {
    deepen<DoubleMask>({problem, root, bits, incumbents}, context, incumbents);
  }
}

}  // namespace coalix::detail
