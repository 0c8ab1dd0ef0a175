#include "prune/clique/relaxation.hpp"

#include <algorithm>
#include <cmath>

#include "base/median.hpp"
#include "base/sum.hpp"

namespace coalix::detail {
namespace {

/// A row with more slack than this is idle.
constexpr double kIdleSlack = 0.02;

constexpr std::size_t kEntriesToPoll = 1 << 16;

/// The balance stays within this factor of a typical weight.
constexpr double kMostImbalance = 64;

double sum_of(std::span<const int> indices, std::span<const double> shares) {
  double sum = 0;
  for (const int index : indices) sum += shares[index];
  return sum;
}

}  // namespace

CliqueRelaxation::CliqueRelaxation(const PairProblem& problem, const PairDecisions& decisions)
    : problem_(problem), decisions_(decisions), indices_(place(problem.agents(), 0), -1) {}

double CliqueRelaxation::unbound_share(int a, int b) const {
  const PairState state = decisions_.state(a, b);
  const bool is_wanted = state == PairState::open && problem_.weight(a, b) > 0;
  return state == PairState::together || is_wanted ? 1 : 0;
}

std::span<const int> CliqueRelaxation::entries_of(const CutRow& row) const {
  return {&entries_[row.first], static_cast<std::size_t>(row.size)};
}

double CliqueRelaxation::excess(const CutRow& row, std::span<const double> shares) const {
  return sum_of(entries_of(row).first(row.added), shares) -
         sum_of(entries_of(row).subspan(row.added), shares) - row.most;
}

/// Calls visit(variable, its coefficient times the row's dual).
void CliqueRelaxation::for_each_charge(const CutRow& row, auto visit) const {
  const double dual = row.dual;
  if (dual == 0) return;
  for (const int index : entries_of(row).first(row.added)) visit(index, dual);
  for (const int index : entries_of(row).subspan(row.added)) visit(index, -dual);
}

// A forbidden pair is apart at every node, so its weight is never used.
int CliqueRelaxation::variable_of(int a, int b) {
  if (indices_[place(a, b)] < 0) {
    const double weight = problem_.weight(a, b) > kForbidden ? problem_.weight(a, b) : 0;
    shares_.push_back(unbound_share(a, b));
    indices_[place(a, b)] = indices_[place(b, a)] = static_cast<int>(variables_.size());
    variables_.push_back({a, b, weight});
    reduced_.push_back(weight);
    doubts_.push_back(0);
    charges_.push_back(0);
  }
  return indices_[place(a, b)];
}

void CliqueRelaxation::add_row(std::span<const AgentPair> added,
                               std::span<const AgentPair> subtracted, int most, std::uint64_t key) {
  if (key != 0 && !keys_.insert(key).second) return;
  rows_.push_back({static_cast<int>(entries_.size()), static_cast<int>(added.size()),
                   static_cast<int>(added.size() + subtracted.size()), most, key});
  for (const std::span<const AgentPair> pairs : {added, subtracted}) {
    for (const auto& [a, b] : pairs) ++variables_[entries_.emplace_back(variable_of(a, b))].rows;
  }
}

// Rows of one size come together, so that the processor can foresee where each ends.
void CliqueRelaxation::drop_idle_rows() {
  std::erase_if(rows_, [&](const CutRow& row) {
    if (row.key == 0 || row.dual > 0 || excess(row, shares_) > -kIdleSlack) return false;
    keys_.erase(row.key);
    for (const int index : entries_of(row)) --variables_[index].rows;
    return true;
  });
  std::ranges::stable_sort(rows_, {}, &CutRow::size);
  std::vector<int> entries;
  for (CutRow& row : rows_) {
    entries.insert(entries.end(), entries_of(row).begin(), entries_of(row).end());
    row.first = static_cast<int>(entries.size()) - row.size;
  }
  entries_ = std::move(entries);
}

void CliqueRelaxation::reduce_weights() {
  std::ranges::fill(doubts_, 0);
  std::ranges::fill(charges_, 0);
  std::ranges::transform(variables_, reduced_.begin(), &PairVariable::weight);
  for (const CutRow& row : rows_) {
    for_each_charge(row, [&](int index, double charge) {
      reduced_[index] -= charge;
      charges_[index] += std::abs(charge);
      doubts_[index] += 0x1p-52 * std::abs(reduced_[index]);
    });
  }
}

// Steps are those of Pock and Chambolle (2011): one over a row's or a variable's entries.
void CliqueRelaxation::take_steps(int steps, Context& context) {
  if (balance_ == 0 && !variables_.empty()) balance_ = typical_weight_ = median_weight();
  std::vector<double> strides(variables_.size());
  for (std::size_t j = 0; PairVariable& variable : variables_) {
    const PairState state = decisions_.state(variable.a, variable.b);
    variable.least = state == PairState::together ? 1 : 0;
    variable.most = state == PairState::apart ? 0 : 1;
    shares_[j] = std::clamp(shares_[j], variable.least, variable.most);
    strides[j++] = 1 / (balance_ * std::max(1, variable.rows));
  }
  const std::vector<double> old_shares = shares_;
  std::vector<double> old_duals(rows_.size());
  std::ranges::transform(rows_, old_duals.begin(), &CutRow::dual);
  std::vector<double> reflected(variables_.size());
  reduce_weights();
  for (int step = 1; step <= steps; ++step) {
    if (entries_.size() > kEntriesToPoll) context.advance_blindly();
    // Each step is reflected, and drawn back towards the start. The last is not, so it is in range.
    const auto blend = [&, pull = 1.0 / (step + 1)](double start, double now, double next) {
      return step == steps ? next : pull * start + (1 - pull) * (2 * next - now);
    };
    for (std::size_t j = 0; j < variables_.size(); ++j) {
      const double next = std::clamp(shares_[j] + strides[j] * reduced_[j], variables_[j].least,
                                     variables_[j].most);
      reflected[j] = 2 * next - shares_[j];
      shares_[j] = blend(old_shares[j], shares_[j], next);
      reduced_[j] = variables_[j].weight;
    }
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      CutRow& row = rows_[i];
      const double next = row.dual + excess(row, reflected) * (balance_ / row.size);
      row.dual = blend(old_duals[i], row.dual, std::max(0.0, next));
      for_each_charge(row, [&](int index, double charge) { reduced_[index] -= charge; });
    }
  }
  reduce_weights();
  rebalance(old_shares, old_duals);
}

/// The size of the median gain among the variables, or else of the median loss.
double CliqueRelaxation::median_weight() const {
  for (const double sign : {1, -1}) {
    std::vector<double> sizes;
    for (const PairVariable& variable : variables_) {
      if (sign * variable.weight > 0) sizes.push_back(sign * variable.weight);
    }
    if (!sizes.empty()) return median_of(std::move(sizes));
  }
  return 1;
}

/// Moves the balance towards the ratio of how far duals and shares have come.
void CliqueRelaxation::rebalance(std::span<const double> old_shares,
                                 std::span<const double> old_duals) {
  double primal = 0;
  double dual = 0;
  for (std::size_t j = 0; j < variables_.size(); ++j) {
    primal += variables_[j].rows * std::pow(shares_[j] - old_shares[j], 2);
  }
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    dual += rows_[i].size * std::pow((rows_[i].dual - old_duals[i]) / typical_weight_, 2);
  }
  if (primal == 0 || dual == 0) return;
  const double wanted = std::clamp(std::sqrt(dual / primal), 1 / kMostImbalance, kMostImbalance);
  balance_ *= std::pow(wanted * typical_weight_ / balance_, 0.25);
}

double CliqueRelaxation::reduced_weight(int a, int b) const {
  const int index = indices_[place(a, b)];
  if (index < 0) return problem_.weight(a, b);
  return std::copysign(std::max(0.0, std::abs(reduced_[index]) - 2 * doubts_[index]),
                       reduced_[index]);
}

double CliqueRelaxation::bound() const {
  Sum sum;
  for (const CutRow& row : rows_) sum += Sum(row.dual).times(row.most);
  for (int a = 0; a < problem_.agents(); ++a) {
    sum += problem_.weight(a, a);
    for (int b = 0; b < a; ++b) {
      const PairState state = decisions_.state(a, b);
      if (state == PairState::apart) continue;
      const int index = indices_[place(a, b)];
      const double most = index < 0 ? problem_.weight(a, b) : reduced_[index] + 2 * doubts_[index];
      if (most > 0 || state == PairState::together) sum += most;
    }
  }
  return sum.rounded_up();
}

}  // namespace coalix::detail
