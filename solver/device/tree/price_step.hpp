// One step of the tree of prices: bound some nodes, and choose a column for each to branch on.
//
// Any prices give a bound: their total, plus what each column still gains at them (Lagrangian
// relaxation; Geoffrion, 1974). So no linear program is solved. A node inherits its parent's prices
// and shares, and improves them by a few primal-dual rounds with diagonal steps (Pock and
// Chambolle, 2011). Floats only guess the next prices: those are whole numbers, so a bound is
// exact. A column that loses more than the bound leaves room for is dropped. A round costs two
// passes over the entries of the columns that are left.
//
// Each lane of a vector or a warp has a node of its own, so all lanes read the same entry and
// nothing is gathered. The code is the same for both: a Team's numbers are scalars on the GPU, and
// the compiler's vectors on the CPU. A Team has
//   Ints, Floats, Doubles   a number for each lane, and ints(), floats(), doubles() to convert them
//   Array<T>                kLanes such numbers at each index
//   rank(), size()          of its members, who deal out the columns and the rows
//   sync(), sum(), most()   which wait for all members, and combine their numbers lane by lane
//   add()                   to a number that other members add to as well
//   any()                   whether some lane's condition holds
//   lead()                  how far a number is above a bar, from 0 to the largest int
//
// There is no include guard, since the CPU compiles this for each instruction set. Include it
// within a namespace, after price_tree.hpp.

/// Scratch memory for one Team.
template <class Team>
struct PriceScratch {
  template <class T>
  using Array = typename Team::template Array<T>;
  using Ints = typename Team::Ints;
  using Floats = typename Team::Floats;

  /// A column that some lane has left.
  struct alignas(16) Live {
    int begin;
    int end;
    int value;
    int index;
  };

  /// The nodes' words.
  Array<Ints> shares;
  Array<Ints> prices;
  /// For each row: a sum over its columns, the units that are left, and the size of its steps.
  Array<Ints> loads;
  Array<Ints> rooms;
  Array<Floats> paces;
  /// For each live column: its value less its prices, and its steps, which are 0 once it is out.
  Array<Ints> gains;
  Array<Floats> steps;
  Live* live;

  /// Lays them out in `tree.scratch_bytes`, with the prices right after the shares.
  COALIX_DEVICE static PriceScratch within(const PriceTree& tree, std::byte* memory) {
    const auto next = [&](int count) {
      std::byte* const first = memory;
      memory += sizeof(int) * Team::kLanes * padded(count);
      return first;
    };
    const auto ints = [&](int count) { return Array<Ints>(reinterpret_cast<Ints*>(next(count))); };
    const auto floats = [&](int count) {
      return Array<Floats>(reinterpret_cast<Floats*>(next(count)));
    };
    return {.shares = ints(tree.column_count()),
            .prices = ints(tree.row_count()),
            .loads = ints(tree.row_count()),
            .rooms = ints(tree.row_count()),
            .paces = floats(tree.row_count()),
            .gains = ints(tree.column_count()),
            .steps = floats(tree.column_count()),
            .live = reinterpret_cast<Live*>(memory)};
  }
};

template <class Team>
class PriceStep {
 public:
  using Ints = typename Team::Ints;
  using Floats = typename Team::Floats;
  using Doubles = typename Team::Doubles;

  /// A PriceVerdict for each lane.
  struct Verdicts {
    Doubles bound;
    Doubles value;
    Ints column;
    Doubles gain;
  };

  COALIX_DEVICE PriceStep(const PriceTree& tree, const PriceScratch<Team>& scratch, Team& team)
      : tree_(tree), at_(scratch), team_(team), end_(team.rank()) {}

  /// The scratch holds the nodes before and after.
  COALIX_DEVICE void run(const Effort& effort, Verdicts& verdicts) {
    count_taken();
    list_live();
    set_paces(verdicts.value);
    for (int done = 1; done <= effort.steps; ++done) {
      if (done % kRoundsPerBound != 0 && done != effort.steps) {
        move_shares<false>();
      } else {
        move_shares<true>();
        if (!drop_losers(effort.bar, verdicts.bound) || done == effort.steps) break;
      }
      move_prices();
    }
    choose_column(verdicts);
  }

 private:
  using Live = typename PriceScratch<Team>::Live;

  static constexpr int kRoundsPerBound = 8;

  /// Steps go half as far again as they would. Any factor below 2 converges (Condat, 2013).
  static constexpr float kOverRelaxation = 1.5F;

  /// Most columns that have no share stay so. They get steps this much shorter, which lets their
  /// rows take longer ones.
  static constexpr int kSupportWeight = 4;

  template <class T>
  COALIX_DEVICE static T larger(T a, T b) {
    return a > b ? a : b;
  }

  template <class T, class Limit>
  COALIX_DEVICE static T within(T x, Limit least, Limit most) {
    x = x < T{} + most ? x : T{} + most;
    return larger(x, T{} + least);
  }

  /// Calls visit(row, count).
  template <class Visit>
  COALIX_DEVICE void for_each_entry(int begin, int end, Visit visit) const {
    if (tree_.counts.empty()) {
      for (int e = begin; e < end; ++e) visit(tree_.members[e], 1);
    } else {
      for (int e = begin; e < end; ++e) visit(tree_.members[e], tree_.counts[e]);
    }
  }

  COALIX_DEVICE void load(int begin, int end, Ints amount) {
    if (!Team::any(amount != 0)) return;
    const auto loads = at_.loads;
    for_each_entry(begin, end, [&](int row, int count) { Team::add(loads[row], count * amount); });
  }

  /// The units that a row still has to be given, if that is more than 0.
  [[nodiscard]] COALIX_DEVICE Ints need(int row) const {
    return at_.rooms[row] - (tree_.rows[row].most - tree_.rows[row].least);
  }

  COALIX_DEVICE void count_taken() {
    for (int i = team_.rank(); i < tree_.row_count(); i += team_.size()) at_.loads[i] = Ints{};
    team_.sync();
    for (int j = team_.rank(); j < tree_.column_count(); j += team_.size()) {
      const Ints taken = at_.shares[j] == kTaken ? Ints{} + 1 : Ints{};
      if (!Team::any(taken != 0)) continue;
      load(tree_.columns[j].begin, tree_.columns[j].end, taken);
      taken_ += Team::doubles(taken * tree_.columns[j].value);
    }
    team_.sync();
    for (int i = team_.rank(); i < tree_.row_count(); i += team_.size()) {
      at_.rooms[i] = tree_.rows[i].most - at_.loads[i];
      at_.loads[i] = Ints{};
    }
    team_.sync();
  }

  /// Drops the columns that no longer fit. Leaves the weight of the others in the rows' loads.
  COALIX_DEVICE void list_live() {
    for (int j = team_.rank(); j < tree_.column_count(); j += team_.size()) {
      Ints share = at_.shares[j];
      if (!Team::any(share >= 0)) continue;
      const PriceTree::Column column = tree_.columns[j];
      Ints misfit{};
      for_each_entry(column.begin, column.end,
                     [&](int row, int count) { misfit |= at_.rooms[row] - count; });
      at_.shares[j] = share = misfit < 0 && share >= 0 ? Ints{} + kDropped : share;
      if (!Team::any(share >= 0)) continue;
      Ints weight = share > 0 ? Ints{} + kSupportWeight : Ints{} + 1;
      weight = share >= 0 ? weight : Ints{};
      load(column.begin, column.end, weight);
      at_.steps[end_] = Team::floats(weight) * (column.step / kSupportWeight);
      at_.live[end_] = {column.begin, column.end, column.value, j};
      end_ += team_.size();
    }
    team_.sync();
  }

  /// Also finds the value of what is taken, which is −infinity if that leaves a row short. If such
  /// a row has no column left either, so is every bound.
  COALIX_DEVICE void set_paces(Doubles& value) {
    Ints shortage{};
    Ints dead_end{};
    for (int i = team_.rank(); i < tree_.row_count(); i += team_.size()) {
      const Ints weight = at_.loads[i];
      const Ints lack = larger(need(i), Ints{});
      const Ints price = lack > 0 ? at_.prices[i] : larger(at_.prices[i], Ints{});
      at_.prices[i] = weight > 0 ? price : Ints{};
      const Floats own = kOverRelaxation * kSupportWeight * tree_.rows[i].pace /
                         Team::floats(larger(weight, Ints{} + 1));
      at_.paces[i] = weight > 0 ? own : Floats{};
      at_.loads[i] = Ints{};
      shortage |= lack;
      dead_end |= weight > 0 ? Ints{} : lack;
    }
    const Floats never = Floats{} - static_cast<float>(kInfinity);
    value = team_.sum(taken_ + Team::doubles(shortage > 0 ? never : Floats{}));
    taken_ += Team::doubles(dead_end > 0 ? never : Floats{});
  }

  /// Each share follows its column's gain. The rows are loaded with where it is heading.
  template <bool KeepsGains>
  COALIX_DEVICE void move_shares() {
    const auto whole = static_cast<float>(tree_.whole);
    const PriceScratch<Team> at = at_;
    for (int k = team_.rank(), end = end_; k < end; k += team_.size()) {
      const Live column = at.live[k];
      const Ints share = at.shares[column.index];
      const Floats step = at.steps[k];
      Ints gain = Ints{} + column.value;
      for_each_entry(column.begin, column.end,
                     [&](int row, int count) { gain -= count * at.prices[row]; });
      if constexpr (KeepsGains) at.gains[k] = gain;
      const Ints old = larger(share, Ints{});
      const Ints next =
          Team::ints(within(Team::floats(old) + Team::floats(gain) * step, 0.F, whole));
      if (!Team::any((old | next) != 0)) continue;
      const Ints move = next - old;
      static_assert(kOverRelaxation == 1.5F);
      at.shares[column.index] = share < 0 ? share : larger(next + (move >> 1), Ints{});
      load(column.begin, column.end, next + move);
    }
    team_.sync();
  }

  /// A price rises while its row is overfull. It falls below 0 only while the row is short.
  COALIX_DEVICE void move_prices() {
    const auto reach = static_cast<float>(2 * tree_.dearest);
    for (int i = team_.rank(); i < tree_.row_count(); i += team_.size()) {
      const Ints load = at_.loads[i];
      const auto moved = [&](Ints units) {
        const Floats move = at_.paces[i] * Team::floats(load - units * tree_.whole);
        return at_.prices[i] + Team::ints(within(move, -reach, reach));
      };
      Ints price = within(moved(at_.rooms[i]), 0, tree_.dearest);
      if (tree_.rows[i].least > 0) {
        price += need(i) > 0 ? within(moved(need(i)), -tree_.dearest, 0) : Ints{};
      }
      at_.prices[i] = price;
      at_.loads[i] = Ints{};
    }
    team_.sync();
  }

  /// Finds the bound at the present prices, and drops the columns that would bring it down to the
  /// bar. Returns whether any lane has hope.
  COALIX_DEVICE bool drop_losers(double bar, Doubles& bound) {
    bound = taken_;
    for (int k = team_.rank(); k < end_; k += team_.size()) {
      bound += Team::doubles(at_.steps[k] > 0 ? larger(at_.gains[k], Ints{}) : Ints{});
    }
    for (int i = team_.rank(); i < tree_.row_count(); i += team_.size()) {
      const Ints price = at_.prices[i];
      bound += Team::doubles(price) * Team::doubles(price < 0 ? need(i) : at_.rooms[i]);
    }
    bound = team_.sum(bound);
    const Ints lead = Team::lead(bound, bar);
    for (int k = team_.rank(); k < end_; k += team_.size()) {
      const Ints share = at_.shares[at_.live[k].index];
      const auto loses = share >= 0 && (at_.gains[k] <= -lead || lead == 0);
      at_.shares[at_.live[k].index] = loses ? Ints{} + kDropped : share;
      at_.steps[k] = loses ? Floats{} : at_.steps[k];
    }
    return Team::any(lead > 0);
  }

  /// The weighty column whose share is most fractional, or nearly whole if none is.
  COALIX_DEVICE void choose_column(Verdicts& verdicts) {
    constexpr double kIndices = 1 << kColumnBits;
    Ints best = Ints{} - 1;
    Ints column{};
    Ints gain{};
    for (int k = team_.rank(); k < end_; k += team_.size()) {
      const int j = at_.live[k].index;
      const Floats x =
          within(Team::floats(at_.shares[j]) * (1 / static_cast<float>(tree_.whole)), 0.F, 1.F);
      const Ints claim = Team::ints((x * (1.05F - x) + 1e-4F) * tree_.columns[j].weight);
      const auto leads = at_.shares[j] >= 0 && claim >= best;
      best = leads ? claim : best;
      column = leads ? Ints{} + j : column;
      gain = leads ? at_.gains[k] : gain;
    }
    // With its column, a claim is one number, and no two members have the same.
    const Doubles own = Team::doubles(best) * kIndices + Team::doubles(column);
    const auto wins = Team::lead(team_.most(own) - own, 0) == 0 && best >= 0;
    verdicts.column = Team::ints(team_.sum(Team::doubles(wins ? column + 1 : Ints{}))) - 1;
    verdicts.gain = team_.sum(Team::doubles(wins ? gain : Ints{}));
  }

  const PriceTree& tree_;
  const PriceScratch<Team> at_;
  Team& team_;
  /// This member's live columns lie at its rank and at every `size` places on, up to here.
  int end_;
  /// This member's part of the value that is taken.
  Doubles taken_{};
};
