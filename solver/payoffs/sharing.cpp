#include "payoffs/sharing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <coalix/error.hpp>
#include <numeric>
#include <stdexcept>

#include "lists/filter.hpp"
#include "lists/program.hpp"
#include "model/sum.hpp"
#include "payoffs/shapley.hpp"

namespace coalix::detail {
namespace {

/// The greatest cost that the linear program is shown, where those that matter are about 1.
constexpr double kDearest = 1e6;

constexpr int kMostRounds = 40;

/// HiGHS solves the dual program: weights on the rows that add up to 1 and cover all agents
/// equally, for the least slack at the present payoffs. Its duals say how to move those. As with
/// prices, what it got wrong is magnified and shown to it again.
class CoreSearch {
 public:
  CoreSearch(int agents, const Rows& rows, std::span<const Coalition> optimum)
      : agents_(agents), rows_(rows), payoffs_(agents) {
    for (std::size_t j = 0; j < rows.size(); ++j) {
      if (std::ssize(rows[j].members) < agents) proper_.push_back(j);
    }
    for (const Coalition& coalition : optimum) {
      total_ += coalition.value;
      for (const int agent : coalition.members) {
        payoffs_[agent] += coalition.value / static_cast<double>(coalition.members.size());
      }
    }
    balance();
  }

  /// Lowers epsilon as far as it goes, or to 0 with `floored`. Returns false if it has no floor.
  bool lower(bool floored, Monitor& monitor) {
    std::vector<double> slacks = measure(floored);
    double unit = typical(slacks);
    for (int round = 0; round < kMostRounds; ++round) {
      const LpSolution solution = solve_lp(program_of(slacks, unit), monitor);
      if (solution.verdict == Verdict::infeasible) return false;
      if (solution.verdict == Verdict::unfinished) break;
      for (int i = 0; i < agents_; ++i) payoffs_[i] += -unit * solution.duals[i];
      balance();
      slacks = measure(floored);
      // No payoffs lower epsilon by more than the slack of the rows with weight.
      unit =
          std::inner_product(slacks.begin(), slacks.end(), solution.amounts.begin(), 0.0) / agents_;
      if (unit <= rounding() / 16) return true;
    }
    throw std::runtime_error("HiGHS failed to find the least core");
  }

  /// Rounds the payoffs, and measures epsilon from those.
  [[nodiscard]] LeastCore conclude() {
    LeastCore core;
    for (Sum& payoff : payoffs_) {
      core.payoffs.push_back(payoff.rounded());
      payoff = Sum() += payoff.rounded();
    }
    for (const std::size_t j : proper_) {
      const double gain = excess(j).rounded();
      if (gain <= core.epsilon) continue;
      core.epsilon = gain;
      if (gain > rounding()) core.blocking = j;
    }
    if (!core.blocking) core.epsilon = std::min(core.epsilon, 0.0);
    return core;
  }

 private:
  [[nodiscard]] Sum excess(std::size_t row) const {
    Sum excess;
    for (const int agent : rows_[row].members) excess -= payoffs_[agent];
    return excess += rows_[row].value;
  }

  [[nodiscard]] double rounding() const {
    double size = 0;
    for (const Sum payoff : payoffs_) size += std::abs(payoff.rounded());
    return 0x1p-52 * size + 0x1p-1060 * agents_;
  }

  /// Shares out whatever the payoffs lack of the total.
  void balance() {
    Sum lack = total_;
    for (const Sum payoff : payoffs_) lack -= payoff;
    for (Sum& payoff : payoffs_) payoff += lack.rounded() / agents_;
  }

  /// How far each proper row's excess is below the greatest. With `floored`, the empty coalition
  /// comes last.
  [[nodiscard]] std::vector<double> measure(bool floored) const {
    std::vector<Sum> excesses;
    excesses.reserve(proper_.size() + 1);
    for (const std::size_t j : proper_) excesses.push_back(excess(j));
    if (floored) excesses.emplace_back();
    const Sum most = std::ranges::max(excesses);
    std::vector<double> slacks(excesses.size());
    std::ranges::transform(excesses, slacks.begin(), [&](Sum x) { return (most - x).rounded(); });
    return slacks;
  }

  [[nodiscard]] double typical(std::vector<double> slacks) const {
    const auto middle = slacks.begin() + std::min<std::ptrdiff_t>(agents_, std::ssize(slacks) / 2);
    std::ranges::nth_element(slacks, middle);
    return std::max(*middle, rounding());
  }

  /// A constraint for each agent, and one on the sum of the weights. That sum is the number of
  /// agents, to keep weights well above HiGHS's tolerance.
  [[nodiscard]] Program program_of(std::span<const double> slacks, double unit) const {
    std::vector<double> demands(agents_, 0);
    demands.push_back(agents_);
    Program program(std::move(demands));
    for (std::size_t i = 0; i < slacks.size(); ++i) {
      const auto members = i < proper_.size() ? rows_[proper_[i]].members : std::span<const int>();
      program.add({.cost = std::min(slacks[i] / unit, kDearest), .seed = members.size() <= 1},
                  members);
      program.extend(agents_);
    }
    std::vector<int> everyone(agents_);
    std::iota(everyone.begin(), everyone.end(), 0);
    program.add({.entry = -1, .seed = true}, everyone);
    return program;
  }

  int agents_;
  const Rows& rows_;
  std::vector<std::size_t> proper_;
  Sum total_;
  std::vector<Sum> payoffs_;
};

/// Forbidden if it is not listed.
double value_of(const Rows& rows, std::span<const int> members) {
  const auto all = rows.all();
  const auto found =
      std::ranges::lower_bound(all, members, std::ranges::lexicographical_compare, &Row::members);
  if (found == all.end() || !std::ranges::equal((*found).members, members)) return kForbidden;
  return (*found).value;
}

}  // namespace

LeastCore least_core(int agents, const Rows& allowed, std::span<const Coalition> optimum,
                     Monitor& monitor) {
  CoreSearch search(agents, allowed, optimum);
  if (optimum.size() == 1 && allowed.size() == 1) return search.conclude();
  if (search.lower(false, monitor)) return search.conclude();
  search.lower(true, monitor);
  return {search.conclude().payoffs};
}

std::vector<double> shapley_payoffs(const Game& game, const Rows& rows,
                                    std::span<const Coalition> optimum, Monitor& monitor) {
  std::vector<double> payoffs(game.agents());
  std::vector<int> subset;
  for (const Coalition& coalition : optimum) {
    const std::vector<int>& members = coalition.members;
    const auto read = [&](Mask mask, std::span<double> values) {
      monitor.advance(0);
      for (double& value : values) {
        subset.clear();
        for (Mask rest = mask++; rest != 0; rest &= rest - 1) {
          subset.push_back(members[lowest_agent(rest)]);
        }
        value = subset.empty() ? 0 : value_of(rows, subset);
        if (value != kForbidden) continue;
        throw InputError(fmt::format(
            "Shapley values need a value for every subset of {}, but {} has none; list it, or "
            "ask for the core",
            format_members(members, game), format_members(subset, game)));
      }
    };
    // No list holds every subset of so many, so a larger coalition fails on its first members.
    const int size = std::min(static_cast<int>(members.size()), kMostShapleyMembers);
    const std::vector<double> shares = shapley_value(size, read);
    for (std::size_t i = 0; i < members.size(); ++i) payoffs[members[i]] = shares.at(i);
  }
  return payoffs;
}

}  // namespace coalix::detail
