#include "sparse/tree/neighbourhoods.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_set.hpp>
#include <cmath>
#include <random>

#include "base/repeats.hpp"
#include "base/shared_work.hpp"
#include "device/cpu/cpu.hpp"
#include "sparse/tree/price_form.hpp"
#include "sparse/tree/tree_walk.hpp"

namespace coalix::detail {
namespace {

/// A neighbourhood gets so many batches at first, and twice as many for each so many in a row that
/// gain nothing. Its size follows.
constexpr double kLeastBatches = 64;
constexpr double kMostBatches = 1024;
constexpr double kFailuresPerDoubling = 150;
constexpr std::size_t kNeighbourhoodWidth = 8;

/// It grows towards the best of so many random columns next to it.
constexpr int kTournament = 12;

/// The size grows by this power of how many times sooner than its limit a neighbourhood is solved,
/// and shrinks by this factor if it is not.
constexpr double kGrowthPower = 0.06;
constexpr double kShrinkage = 0.94;
constexpr double kLeastColumns = 20;

/// Among units, a neighbourhood has one of so many sizes, each half the last, and may overshoot it.
constexpr int kSizes = 4;
constexpr double kMostOversize = 4;

constexpr double kSecondsPerEntryRead = 2e-9;

}  // namespace

/// A solution, as its neighbourhoods see it.
struct Neighbourhoods::Holdings {
  Holdings(const Neighbourhoods& all, const Solution& solution)
      : used(all.problem_), holders(all.problem_.size()), blocks(all.problem_.columns.size()) {
    for (const Part& part : solution.parts) {
      const std::size_t j = winners.emplace_back(all.problem_.index_of(part.id));
      used.add(all.problem_.columns[j]);
      for (const int row : all.problem_.columns[j].members) holders[row].push_back(j);
    }
    for (int row = 0; row < all.problem_.size(); ++row) {
      if (used[row] < all.problem_.rows[row].most) continue;
      for (const int j : all.takers_[row]) ++blocks[j];
    }
  }

  std::vector<std::size_t> winners;
  RowUsage used;
  /// The winners in each row.
  std::vector<std::vector<std::size_t>> holders;
  /// For each column, how many of its rows are full.
  std::vector<int> blocks;
};

/// Some winners that are set free, and the columns that then have no full row. A row with several
/// units is seldom full, so there it is those that fit, and gain or are needed.
class Neighbourhoods::Region {
 public:
  Region(const Neighbourhoods& all, const Holdings& holdings, std::uint64_t seed)
      : used(holdings.used),
        all_(all),
        holdings_(holdings),
        blocks_(holdings.blocks),
        random_(scramble(seed + 1)),
        size_(all.has_units_ ? std::ldexp(all.size_, -static_cast<int>(random_() % kSizes))
                             : all.size_) {
    is_scaled_down = size_ < all.size_;
    if (all.has_units_ && random_() % 2 == 0) start_from_wide_winner();
    const auto is_open = [&] {
      return static_cast<double>(columns.size()) < size_ && freed.size() < holdings.winners.size();
    };
    while (is_open()) {
      const std::size_t before = freed.size();
      for (const int row : all.problem_.columns[promising_column()].members) {
        if ((is_full(row) || is_met(row)) && is_open()) set_free(any_of(holdings.holders[row]));
      }
      if (freed.size() == before) set_free(any_of(holdings.winners));
    }
    drop_repeats(columns);
    if (all.has_units_) keep_the_useful();
  }

  boost::unordered_flat_set<std::size_t> freed;
  /// In order, and with those winners.
  std::vector<std::size_t> columns;
  RowUsage used;
  bool is_scaled_down = false;

 private:
  template <class T>
  T any_of(const std::vector<T>& items) {
    return items[random_() % items.size()];
  }

  [[nodiscard]] bool is_full(int row) const {
    return used[row] > 0 && used[row] == all_.problem_.rows[row].most;
  }

  [[nodiscard]] bool is_short(int row) const { return used[row] < all_.problem_.rows[row].least; }

  /// Whether it needs units, and has them.
  [[nodiscard]] bool is_met(int row) const {
    return all_.problem_.rows[row].least > 0 && !is_short(row);
  }

  [[nodiscard]] bool is_useful(std::size_t j) const {
    const Column column = all_.problem_.columns[j];
    return used.has_room_for(column) &&
           (all_.aim_.problem.gain(j) > 0 ||
            std::ranges::any_of(column.members, [this](int row) { return is_short(row); }));
  }

  /// One that takes many rows keeps many columns out, as a bidder's being idle does.
  void start_from_wide_winner() {
    const auto merit = [this](std::size_t j) {
      return static_cast<double>(all_.problem_.columns[j].members.size()) *
             (1.1 - all_.root_.amounts[j]);
    };
    std::size_t winner = any_of(holdings_.winners);
    for (int draw = 0; draw < kTournament; ++draw) {
      winner = std::ranges::max(winner, any_of(holdings_.winners), {}, merit);
    }
    set_free(winner);
    make_way_for_substitute(winner);
    size_ += static_cast<double>(columns.size());
  }

  /// If nothing else can meet a row of the winner, it sets free all who keep out some column that
  /// can.
  void make_way_for_substitute(std::size_t winner) {
    for (const int row : all_.problem_.columns[winner].members) {
      const auto can_join = [&](std::size_t j) { return j != winner && blocks_[j] <= 0; };
      if (!is_short(row) || std::ranges::any_of(all_.takers_[row], can_join)) continue;
      std::size_t substitute = winner;
      for (int draw = 0; draw < kTournament && used.has_room_for(all_.problem_.columns[substitute]);
           ++draw) {
        const std::size_t j = any_of(all_.takers_[row]);
        if (std::ranges::count(holdings_.holders[row], j) == 0) substitute = j;
      }
      for (const int own : all_.problem_.columns[substitute].members) {
        if (is_full(own)) set_free(any_of(holdings_.holders[own]));
      }
      return;
    }
  }

  void keep_the_useful() {
    std::erase_if(columns, [this](std::size_t j) { return !freed.contains(j) && !is_useful(j); });
    const auto most = freed.size() + static_cast<std::size_t>(kMostOversize * size_);
    if (columns.size() <= most) return;
    std::ranges::stable_sort(columns, {}, [this](std::size_t j) {
      return freed.contains(j) ? -kInfinity : all_.root_.losses[j];
    });
    columns.resize(most);
    std::ranges::sort(columns);
  }

  /// One that loses little, and has much of its price in rows that are free already.
  std::size_t promising_column() {
    constexpr double kFullRowCost = 0.3;
    std::pair<double, std::size_t> best(kInfinity, any_of(holdings_.winners));
    for (int draw = 0; draw < kTournament && !rows_.empty(); ++draw) {
      const std::size_t j = any_of(all_.takers_[any_of(rows_)]);
      if (blocks_[j] <= 0 && !all_.has_units_) continue;
      double price = 0x1p-1000;
      double cost = all_.root_.losses[j];
      for (const int row : all_.problem_.columns[j].members) {
        const double own = std::abs(all_.root_.duals.premium(row));
        price += own;
        cost += is_full(row) ? kFullRowCost * own : 0;
      }
      best = std::min(best, {cost / price, j});
    }
    return best.second;
  }

  void set_free(std::size_t winner) {
    if (!freed.insert(winner).second) return;
    columns.push_back(winner);
    for (const int row : all_.problem_.columns[winner].members) {
      if (!is_full(row)) continue;
      rows_.push_back(row);
      for (const int j : all_.takers_[row]) {
        if (--blocks_[j] == 0) columns.push_back(j);
      }
    }
    used.add(all_.problem_.columns[winner], -1);
    for (const int row : all_.problem_.columns[winner].members) {
      if (all_.problem_.rows[row].is_single() || is_met(row)) continue;
      rows_.push_back(row);
      for (const int j : all_.takers_[row]) {
        if (blocks_[j] != 0 || !is_useful(j)) continue;
        columns.push_back(j);
        blocks_[j] = -1;  // so that it comes once
      }
    }
  }

  const Neighbourhoods& all_;
  const Holdings& holdings_;
  std::vector<int> blocks_;
  /// Those that were full.
  std::vector<int> rows_;
  std::minstd_rand random_;
  double size_;
};

/// Columns that are worth more than the winners that they replace, if any were found.
struct Neighbourhoods::Exchange {
  std::vector<std::size_t> out = {};
  std::vector<std::size_t> in = {};
  /// What the next neighbourhood's size is to be multiplied by.
  double growth = 1;
  Work work;

  static auto fields(auto& self) { return std::tie(self.out, self.in, self.growth, self.work); }
};

Neighbourhoods::Neighbourhoods(const Aim& aim, const Relaxation& root)
    : aim_(aim),
      root_(root),
      problem_(aim.problem.original),
      has_units_(problem_.has_units()),
      takers_(problem_.size()) {
  for (int j = 0; const Column column : problem_.columns.all()) {
    for (const int row : column.members) takers_[row].push_back(j);
    ++j;
  }
}

Work Neighbourhoods::improve(Solution& solution, std::size_t count, Context& context) {
  const Holdings holdings(*this, solution);
  std::vector<Exchange> exchanges(count);
  if (holdings.winners.empty()) return {};
  deal_out(std::span(exchanges), context, context.threads(),
           [&](std::size_t k) { exchanges[k] = solve(Region(*this, holdings, tried_ + k)); });
  tried_ += count;

  Work work{kSecondsPerEntryRead * static_cast<double>(problem_.columns.members())};
  std::vector<std::size_t> winners = holdings.winners;
  std::ranges::sort(winners);
  for (const Exchange& exchange : exchanges) {
    work.parallel += exchange.work.seconds(1);
    size_ = std::clamp(size_ * exchange.growth, kLeastColumns,
                       kLeastColumns + static_cast<double>(problem_.columns.size()));
    failures_ = exchange.in == exchange.out ? failures_ + 1 : failures_ / 2;
    if (exchange.in == exchange.out || !std::ranges::includes(winners, exchange.out)) continue;
    std::vector<std::size_t> next = exchange.in;
    std::ranges::set_difference(winners, exchange.out, std::back_inserter(next));
    std::ranges::sort(next);
    if (std::optional<Solution> better = problem_.solution_of(next)) {
      solution = *std::move(better);
      winners = std::move(next);
    }
  }
  return work;
}

Neighbourhoods::Exchange Neighbourhoods::solve(const Region& region) const {
  std::vector<int> rows;
  for (const std::size_t j : region.columns) {
    std::ranges::copy(problem_.columns[j].members, std::back_inserter(rows));
  }
  std::vector<int> places(problem_.size(), -1);
  for (const int row : rows) places[row] = 0;
  SetProblem part;
  std::vector<Sum> prices;
  for (int row = 0; row < problem_.size(); ++row) {
    if (places[row] < 0) continue;
    places[row] = part.size();
    const Row& limits = problem_.rows[row];
    const int used = region.used[row];
    part.rows.push_back({std::max(0, limits.least - used), limits.most - used, limits.spare});
    prices.push_back(root_.duals.prices()[row]);
  }
  std::vector<double> amounts;
  std::vector<std::size_t> freed;
  for (const std::size_t j : region.columns) {
    const Column column = problem_.columns[j];
    rows.clear();
    for (const int row : column.members) rows.push_back(places[row]);
    if (region.freed.contains(j)) freed.push_back(amounts.size());
    part.columns.add(rows, column.value, j, column.counts);
    amounts.push_back(root_.amounts[j]);
  }

  const ScaledProblem scaled(part);
  const auto rescaled = [&](double amount) { return scaled.scaled(aim_.problem.unscaled(amount)); };
  for (Sum& price : prices) price = Sum(rescaled(price.rounded()));
  Incumbents found(1, part.size());
  found.offer(part.found(freed));
  Exchange exchange{
      .work = {50 * kSecondsPerEntryRead * static_cast<double>(part.columns.members())}};
  if (found.empty()) return exchange;
  const Aim aim{scaled, rescaled(aim_.step)};
  const Relaxation root = relax_at(scaled, std::move(prices), std::move(amounts));
  const PriceForm form(aim, root, aim.cutoff(found));
  TreeWalk walk(aim, form, root, {Device::cpu, cpu_expander(form.tree(), kNeighbourhoodWidth, 1)},
                found);
  const double limit =
      std::min(kMostBatches, kLeastBatches * std::exp2(failures_ / kFailuresPerDoubling));
  int batches = 0;
  for (; batches < limit && !walk.is_done(); ++batches) {
    exchange.work = exchange.work + walk.advance();
  }
  exchange.growth = walk.is_done() ? std::pow(limit / batches, kGrowthPower) : kShrinkage;
  if (region.is_scaled_down) exchange.growth = 1;

  std::vector<std::size_t> before(region.freed.begin(), region.freed.end());
  std::ranges::sort(before);
  std::vector<std::size_t> after;
  for (const Part& own : found.best().parts) after.push_back(own.id);
  std::ranges::set_difference(before, after, std::back_inserter(exchange.out));
  std::ranges::set_difference(after, before, std::back_inserter(exchange.in));
  return exchange;
}

}  // namespace coalix::detail
