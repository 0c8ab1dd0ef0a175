// The linear relaxation of pair weights. Each pair has a share from 0 to 1 of being together, and
// rows cut off shares that no partition has.
//
// It is solved by primal-dual steps, with the reflected Halpern iteration and restarts of Lu and
// Yang (2024). Any duals give a bound, so they need not converge. A step costs a pass over the
// rows.
#pragma once

#include <boost/unordered/unordered_flat_set.hpp>
#include <span>
#include <vector>

#include "base/context.hpp"
#include "prune/clique/decisions.hpp"

namespace coalix::detail {

using AgentPair = std::pair<int, int>;

class CliqueRelaxation {
 public:
  /// Both must outlive it.
  CliqueRelaxation(const PairProblem& problem, const PairDecisions& decisions);

  /// The shares of some pairs, less those of others, come to no more than `most`. A row with the
  /// same `key` is not added again. One with the key 0 is never dropped.
  void add_row(std::span<const AgentPair> added, std::span<const AgentPair> subtracted, int most,
               std::uint64_t key);

  /// Drops the rows that are slack and have no dual.
  void drop_idle_rows();

  [[nodiscard]] std::size_t entries() const { return entries_.size(); }

  /// Throws Stopped, and is then of no more use.
  void take_steps(int steps, Context& context);

  /// No partition that keeps the decisions has more weight within its coalitions, rounding
  /// included.
  [[nodiscard]] double bound() const;

  /// To go against its sign costs the bound at least its size.
  [[nodiscard]] double reduced_weight(int a, int b) const;

  /// The sum of the duals of its rows, which says how much the bound rests on it.
  [[nodiscard]] double charge(int a, int b) const {
    return indices_[place(a, b)] >= 0 ? charges_[indices_[place(a, b)]] : 0;
  }

  [[nodiscard]] double share(int a, int b) const {
    const int index = indices_[place(a, b)];
    return index >= 0 ? shares_[index] : unbound_share(a, b);
  }

 private:
  /// A pair that is in some row, or has been.
  struct PairVariable {
    int a;
    int b;
    double weight;
    double least = 0;
    double most = 1;
    int rows = 0;
  };

  struct CutRow {
    /// Its entries: where they start, how many first ones are added, and how many there are.
    int first;
    int added;
    int size;
    int most;
    std::uint64_t key;
    double dual = 0;
  };

  [[nodiscard]] std::size_t place(int a, int b) const {
    return static_cast<std::size_t>(a) * problem_.agents() + b;
  }
  [[nodiscard]] double unbound_share(int a, int b) const;
  [[nodiscard]] std::span<const int> entries_of(const CutRow& row) const;
  [[nodiscard]] double excess(const CutRow& row, std::span<const double> shares) const;
  void for_each_charge(const CutRow& row, auto visit) const;
  int variable_of(int a, int b);
  void reduce_weights();
  [[nodiscard]] double median_weight() const;
  void rebalance(std::span<const double> old_shares, std::span<const double> old_duals);

  const PairProblem& problem_;
  const PairDecisions& decisions_;
  /// For each pair, both ways round: its variable, or −1.
  std::vector<int> indices_;
  std::vector<PairVariable> variables_;
  std::vector<double> shares_;
  /// Each variable's weight less its rows' duals, and the most that rounding may have changed that.
  std::vector<double> reduced_;
  std::vector<double> doubts_;
  std::vector<double> charges_;
  std::vector<CutRow> rows_;
  std::vector<int> entries_;
  boost::unordered_flat_set<std::uint64_t> keys_;
  /// How far duals move in a step, against shares. It is 0 until the first.
  double balance_ = 0;
  double typical_weight_ = 0;
};

}  // namespace coalix::detail
