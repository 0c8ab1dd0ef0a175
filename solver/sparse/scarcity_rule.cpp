#include "sparse/scarcity_rule.hpp"

#include "sparse/search.hpp"

namespace coalix::detail {
namespace {

constexpr int kNone = -1;

/// A column, or a row's staying unused.
struct RowOption {
  DoubleMask members = 0;
  double loss = 0;
  /// Its one row that has no bit, if any.
  int tie = kNone;
  int column = kNone;
};

/// Its options are in the order of rising losses.
struct ScarcityNode : SearchNode<DoubleMask, RowOption> {
  /// The row that it branches on. The last child leaves that unused.
  int row = 0;
  /// Whether no column has been dropped for its tie alone.
  bool plain = true;
};

/// The columns that lose less than the gap, with a bit for each row that needs one.
class RowSpace {
 public:
  RowSpace(const ScaledProblem& scaled, const Relaxation& relaxation, const Ties& ties,
           const Incumbents& incumbents)
      : problem(scaled), root(relaxation) {
    const std::vector<int> bit_of = deal_bits(ties);
    const double gap = gap_of(incumbents);
    remembers = unseen_loss_ <= 0x1p-10 * gap;
    if (remembers) margin = unseen_loss_;
    for (std::size_t k = 0; const std::size_t j : root.columns) {
      RowOption option{.loss = root.losses[k++], .column = static_cast<int>(j)};
      if (option.loss >= gap + margin) continue;
      for (const int row : problem.original.columns[j].members) {
        if (bit_of[row] == kNone) {
          option.tie = row;
        } else {
          option.members |= DoubleMask{1} << bit_of[row];
        }
      }
      has_ties = has_ties || option.tie != kNone;
      options.push_back(option);
    }
    std::ranges::stable_sort(options, {}, &RowOption::loss);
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
  DoubleMask all = 0;
  /// What each row with a bit loses by staying unused.
  std::array<double, kMostSearchBits> idle{};
  std::vector<RowOption> options;
  bool has_ties = false;
  /// What ties without a bit lose by staying unused counts as 0 until a solution is added up. The
  /// memo holds only if every limit has that much more room.
  bool remembers = true;
  double margin = 0;

 private:
  /// Ties get the bits that are left, if they lose more than noise by staying unused.
  std::vector<int> deal_bits(const Ties& ties) {
    const auto idle_loss = [&](int row) {
      return root.rows[row].has_slack() ? root.duals.premium(row) : kInfinity;
    };
    std::vector<int> rows;
    for (int row = 0; row < problem.original.size(); ++row) {
      if (!ties.is_tie[row] || idle_loss(row) > 0x1p-36 * root.magnitude) rows.push_back(row);
    }
    std::ranges::stable_sort(rows, {},
                             [&](int row) { return std::pair(ties.is_tie[row], -idle_loss(row)); });
    rows.resize(std::min<std::size_t>(rows.size(), kMostSearchBits));
    std::vector<int> bit_of(problem.original.size(), kNone);
    for (int index = 0; const int row : rows) {
      all |= DoubleMask{1} << index;
      idle[index] = idle_loss(row);
      bit_of[row] = index++;
    }
    for (int row = 0; row < problem.original.size(); ++row) {
      if (bit_of[row] == kNone) unseen_loss_ += idle_loss(row);
    }
    return bit_of;
  }

  double unseen_loss_ = 0;
};

class ScarcityRule {
 public:
  using Space = RowSpace;
  using Node = ScarcityNode;
  static constexpr int kWorkers = 16;
  static constexpr std::uint64_t kFirstTurn = 1 << 15;

  explicit ScarcityRule(const RowSpace& space) : space_(space) {}

  [[nodiscard]] double limit_for(Sum cutoff) const { return space_.gap_of(cutoff) + space_.margin; }
  [[nodiscard]] double least_loss() const { return space_.margin; }

  [[nodiscard]] ScarcityNode root() const {
    ScarcityNode root;
    root.left = space_.all;
    root.options = space_.options;
    return root;
  }

  [[nodiscard]] std::optional<RowOption> child(std::span<const ScarcityNode> path,
                                               std::size_t index, double /*limit*/) const {
    const ScarcityNode& node = path.back();
    const DoubleMask row = DoubleMask{1} << node.row;
    if (index + 1 == node.end) return RowOption{row, space_.idle[node.row]};
    if ((node.options[index].members & row) == 0) return std::nullopt;
    return node.options[index];
  }

  static double least_share_after(const ScarcityNode& /*parent*/, const RowOption& /*option*/) {
    return -kInfinity;
  }

  static bool try_to_close(std::span<const ScarcityNode> /*path*/, const RowOption& /*option*/,
                           const Turn& /*turn*/, auto /*offer*/) {
    return true;
  }

  /// Until the solution is complete, its id is its index.
  [[nodiscard]] std::optional<Part> part_of(const RowOption& option) const {
    if (option.column == kNone) return std::nullopt;
    return Part{static_cast<std::uint64_t>(option.column), problem().columns[option.column].value};
  }

  /// A column adds its value, less what its rows were worth unused.
  [[nodiscard]] PrefixValue extend(const PrefixValue& prefix, const RowOption& option,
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

  [[nodiscard]] bool is_told_by_remainder(const ScarcityNode& node) const {
    return node.plain && space_.remembers;
  }

  /// Gives the last node those of its parent's options that fit.
  void narrow(std::span<ScarcityNode> path, const RowOption& chosen, std::size_t /*index*/,
              Turn& turn) {
    ScarcityNode& node = path.back();
    const ScarcityNode& parent = path[path.size() - 2];
    RowOption* const kept = room_at(path.size(), parent.options.size());
    const int tie = chosen.tie == kNone ? kNone - 1 : chosen.tie;
    const double most = turn.limit - node.spent;
    node.plain = parent.plain;
    std::size_t count = 0;
    for (const RowOption& other : parent.options) {
      if (other.loss >= most) break;
      if ((other.members & chosen.members) != 0) continue;
      if (other.tie == tie) node.plain = false;
      if (other.tie != tie) kept[count++] = other;
    }
    turn.work += parent.options.size();
    node.options = {kept, count};
  }

  void adopt(std::span<ScarcityNode> path) {
    std::span<const RowOption>& options = path.back().options;
    RowOption* const kept = room_at(path.size(), options.size());
    options = {kept, std::ranges::copy(options, kept).out};
  }

  /// Closes the rows that no column is left for. Returns whether the node can lead anywhere.
  bool plan(std::span<ScarcityNode> path, Turn& turn) const {
    ScarcityNode& node = path.back();
    const double most = turn.limit - node.spent;
    node.options = {node.options.begin(),
                    std::ranges::lower_bound(node.options, most, {}, &RowOption::loss)};
    std::array<int, kMostSearchBits> counts;  // NOLINT(*-member-init): only open rows are read
    for_each_member(node.left, [&](int row) {
      counts[row] = 0;
      node.shares[row] = space_.idle[row];
    });
    std::uint64_t work = 0;
    for (const RowOption& option : node.options) {
      const int size = size_of(static_cast<Mask>(option.members)) +
                       size_of(static_cast<Mask>(option.members >> kMaskBits));
      const double share = option.loss / size;
      for_each_member(option.members, [&](int row) {
        ++counts[row];
        node.shares[row] = std::min(node.shares[row], share);
      });
      work += size;
    }
    turn.work += work;
    double due = 0;
    int fewest = std::numeric_limits<int>::max();
    for_each_member(node.left, [&](int row) {
      if (counts[row] == 0) {
        node.spent += space_.idle[row];
        node.left ^= DoubleMask{1} << row;
        return;
      }
      due += node.shares[row];
      if (counts[row] < fewest) node.row = row;
      fewest = std::min(fewest, counts[row]);
    });
    node.end = node.options.size() + 1;
    return node.spent + due < turn.limit;
  }

 private:
  [[nodiscard]] const SetProblem& problem() const { return space_.problem.original; }

  RowOption* room_at(std::size_t depth, std::size_t count) {
    auto& [options, room] = levels_[depth];
    if (count > room) options = allocate_host<RowOption>(room = 2 * count, false);
    return options.get();
  }

  struct OptionStore {
    Buffer<RowOption> options{nullptr, nullptr};
    std::size_t room = 0;
  };

  const RowSpace& space_;
  std::array<OptionStore, kMostSearchBits + 2> levels_;
};

}  // namespace

void search_set_problem(const ScaledProblem& problem, const Relaxation& root, const Ties& ties,
                        Context& context, Incumbents& incumbents) {
  constexpr double kQuickSeconds = 5e-5;
  constexpr double kSlowSeconds = 1e-3;
  const RowSpace space(problem, root, ties, incumbents);
  Memo memo;
  const auto explore = [&](double reach, double seconds) {
    if (space.has_ties) memo = {};  // a wider reach has more columns for a tie to drop
    search<ScarcityRule>(space, {.ceiling = reach + space.margin, .seconds = seconds}, memo,
                         context, incumbents);
  };
  std::vector<double> losses(space.idle.begin(), space.idle.end());
  for (const RowOption& option : space.options) losses.push_back(option.loss);
  std::erase_if(losses, [](double loss) { return loss <= 0 || loss == kInfinity; });
  const double least = losses.empty() ? kInfinity : std::ranges::min(losses);
  const double beyond_all = losses.empty() ? 0 : 2 * kMostSearchBits * std::ranges::max(losses);

  const double first_gap = space.gap_of(incumbents);
  for (double reach = std::max(least, first_gap < kInfinity ? first_gap / 128 : 0);
       first_gap > 0;) {
    const double before = context.work_seconds();
    explore(reach, kInfinity);
    if (reach >= space.gap_of(incumbents) || reach > beyond_all) break;
    const double unseen = (root.duals.total - Sum(reach * (1 - 0x1p-40))).rounded();
    incumbents.bound_by(problem.unscaled_above(unseen + root.error));
    // A brief look without a reach yields a good solution to be stopped with.
    const double seconds = context.work_seconds() - before;
    if (seconds > kSlowSeconds) explore(kInfinity, seconds / 8);
    reach = next_above(reach * (seconds > kQuickSeconds ? 1.25 : 2));
  }
}

}  // namespace coalix::detail
