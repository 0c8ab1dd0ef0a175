#include "prune/pool.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cmath>
#include <tuple>

namespace coalix::detail {
namespace {

/// The master starts with this many columns for each agent, and gains up to as many in each round.
constexpr std::size_t kColumnsPerAgent = 6;
constexpr int kMostRounds = 100;

/// One solve moves a price by at most this many units.
constexpr double kBox = 1000;

/// A column that would gain less than this many units stays out. HiGHS would ignore it.
constexpr double kLeastGain = 1e-6;

/// Prices are solved for again if the losses that matter have become this much smaller than the
/// unit. So each solve is coarse, and yet they end up as exact as doubles allow.
constexpr double kRefinement = 1e-3;
constexpr int kMostSolves = 24;

constexpr std::size_t kMostMembers = 1 << 21;

constexpr double kSecondsPerRating = 6e-9;

}  // namespace

ColumnPool::ColumnPool(int agents, CountRange count, const Start& start, Context& context)
    : agents_(agents),
      count_(count),
      context_(context),
      prices_(start.prices),
      anchor_(start.prices) {
  for (const Part& part : start.parts) add(part);
  rate();
}

void ColumnPool::rate() {
  const PriceTable table(prices_, agents_);
  for (Member& member : members_) {
    member.share = loss_of(table.of(member.id) + fee_, member.value) / size_of(member.id);
  }
  const auto by_share = [all = first_agents(agents_)](const Member& a, const Member& b) {
    return a.share != b.share ? a.share < b.share : lot_of(a.id, all) < lot_of(b.id, all);
  };
  if (members_.size() > kMostMembers) {
    std::ranges::nth_element(members_, members_.begin() + kMostMembers / 2, by_share);
    members_.resize(kMostMembers / 2);
  }
  leaders_ = std::min(members_.size(), kColumnsPerAgent * agents_);
  std::ranges::partial_sort(members_, members_.begin() + static_cast<std::ptrdiff_t>(leaders_),
                            by_share);
  context_.spend({kSecondsPerRating * static_cast<double>(members_.size())});
}

double ColumnPool::typical_share() const {
  if (leaders_ == 0) return 0;
  const double noise = 2 * exact_grid(prices_);
  const double near_front = members_[std::min<std::size_t>(leaders_ - 1, 2 * agents_)].share;
  const double typical = std::max(-members_.front().share, near_front);
  if (typical > noise) return typical;
  double least = kInfinity;
  for (const Member& member : members_) {
    if (member.share > noise) least = std::min(least, member.share);
  }
  return least < kInfinity ? least : 0;
}

/// Prices that want to move further than this are taken for a sign that the pool holds no cover.
double ColumnPool::widest_move() const {
  double largest = 0;
  for (const Member& member : members_) largest = std::max(largest, std::abs(member.value));
  return 2 * agents_ * std::min(largest + anchor_.magnitude(), kLargestValue / kBox);
}

/// Column generation within the pool.
std::optional<Master::Solution> ColumnPool::solve(double unit) {
  Master master(agents_, kBox, count_, fee_ / unit);
  boost::unordered_flat_map<Mask, double> entered;
  std::vector<Column> columns;
  const auto enter = [&](const Member& member) {
    const double share = member.share / unit;
    if (share <= kBox && entered.emplace(member.id, member.value).second) {
      columns.push_back({member.id, share * size_of(member.id)});
    }
  };
  std::ranges::for_each(std::span(members_).first(leaders_), enter);

  std::optional<Master::Solution> solution;
  std::vector<std::pair<double, const Member*>> gains;
  for (int round = 0; round < kMostRounds && (round == 0 || !columns.empty()); ++round) {
    std::optional<Master::Solution> next = master.solve_with(columns);
    if (!next) break;
    solution = std::move(next);
    context_.spend({solution->seconds + kSecondsPerRating * static_cast<double>(members_.size())});

    const PriceTable cuts(solution->cuts, agents_);
    gains.clear();
    for (const Member& member : members_) {
      const double size = size_of(member.id);
      const double gain = (cuts.of(member.id) + solution->fee_cut) * unit - member.share * size;
      if (gain > kLeastGain * unit) gains.emplace_back(-gain / size, &member);
    }
    const std::size_t count = std::min(gains.size(), kColumnsPerAgent * agents_);
    std::ranges::partial_sort(gains, gains.begin() + static_cast<std::ptrdiff_t>(count));
    columns.clear();
    for (const auto& gain : std::span(gains).first(count)) enter(*gain.second);
  }
  if (solution) {
    taken_.clear();
    for (const Mask coalition : solution->favourites) {
      taken_.push_back({coalition, entered.at(coalition)});
    }
  }
  return solution;
}

void ColumnPool::reprice() {
  fitted_ = true;
  prices_ = anchor_;
  fee_ = anchor_fee_;
  const double widest = widest_move();
  rate();

  double unit = typical_share();
  for (int solves = 0; solves < kMostSolves && unit > 0; ++solves) {
    std::optional<Master::Solution> solution = solve(unit);
    if (!solution) break;

    for (int i = 0; i < agents_; ++i) prices_.of_agent[i] -= unit * solution->cuts.of_agent[i];
    prices_ = on_grid(prices_);
    fee_ -= unit * solution->fee_cut;
    if (!(std::abs(fee_) <= kLargestValue)) fee_ = 0;
    rate();
    if (solution->boxed) {
      if (unit * kBox >= widest) return;
      unit = std::min(unit * kBox, next_above(widest / kBox));
    } else if (const double finer = typical_share(); finer < kRefinement * unit) {
      unit = finer;
    } else {
      break;
    }
  }
  anchor_ = prices_;
  anchor_fee_ = fee_;
}

std::vector<Part> ColumnPool::favourites() const {
  std::vector<Part> parts = taken_;
  parts.insert(parts.end(), members_.begin(),
               members_.begin() + static_cast<std::ptrdiff_t>(leaders_));
  return parts;
}

BySize<double> ColumnPool::low_losses() const {
  BySize<std::vector<double>> shares;
  for (const Member& member : members_) shares[size_of(member.id)].push_back(member.share);
  BySize<double> losses{};
  for (int size = 1; size <= agents_; ++size) {
    if (shares[size].empty()) continue;
    const auto low = shares[size].begin() + std::ssize(shares[size]) / 16;
    std::ranges::nth_element(shares[size], low);
    losses[size] = *low * size - fee_;
  }
  return losses;
}

}  // namespace coalix::detail
