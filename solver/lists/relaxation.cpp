// HiGHS only suggests how to move the prices. Each suggestion is mended until no loss is negative,
// so the bound holds whatever it says. What it got wrong is magnified and shown to it again, which
// is iterative refinement.
#include "lists/relaxation.hpp"

#include <algorithm>
#include <iterator>

namespace coalix::detail {
namespace {

/// The largest value is brought to 2 to this power, which leaves room for any sum of prices.
constexpr int kTopExponent = 960;

/// The greatest cost that the linear program is shown, where those that matter are about 1.
constexpr double kDearestRelaxed = 1e6;

constexpr int kMostRounds = 12;

/// Moves each agent's price as far down, or as little up, as covers her share of every row.
void fit(const Problem& problem, Relaxation& node) {
  std::vector<double> raises(problem.component.size(), -kInfinity);
  for (const std::size_t j : node.rows) {
    const std::span<const int> members = problem.component.rows[j].members;
    const double share = -node.tariff.loss(problem, j) / static_cast<double>(members.size());
    for (const int i : members) raises[i] = std::max(raises[i], share + 0x1p-51 * std::abs(share));
  }
  double size = std::abs(node.tariff.per_coalition.rounded()) * problem.component.size();
  for (std::size_t i = 0; i < raises.size(); ++i) {
    node.tariff.of_agent[i] += raises[i];
    size += std::abs(node.tariff.of_agent[i].rounded()) + std::abs(raises[i]);
  }
  node.error = 0x1p-101 * size * problem.component.size();
  node.bound = node.tariff.total(problem);
  node.losses.clear();
  for (const std::size_t j : node.rows) node.losses.push_back(node.tariff.loss(problem, j));
}

bool covers_everyone(const Component& component, std::span<const std::size_t> rows) {
  std::vector<bool> covered(component.size());
  for (const std::size_t j : rows) {
    for (const int agent : component.rows[j].members) covered[agent] = true;
  }
  return std::ranges::count(covered, false) == 0;
}

/// A loss that is typical of the best rows, which penalties on the rest do not sway.
double typical_loss(const Relaxation& node, std::size_t agents, double negligible) {
  std::vector<double> losses;
  std::ranges::copy_if(node.losses, std::back_inserter(losses),
                       [&](double loss) { return loss > negligible; });
  if (losses.empty()) return negligible;
  const auto typical =
      losses.begin() + static_cast<std::ptrdiff_t>(std::min(agents, losses.size() / 2));
  std::ranges::nth_element(losses, typical);
  return *typical;
}

/// What the linear program's solution loses, with `count` coalitions. No prices lower the bound by
/// more.
double room_to_improve(const Problem& problem, const Relaxation& node, double count) {
  double room = 0;
  for (std::size_t i = 0; i < node.rows.size(); ++i) room += node.amounts[i] * node.losses[i];
  if (!problem.count) return room;
  return room +
         node.tariff.per_coalition.rounded() * (node.tariff.favoured_count(*problem.count) - count);
}

}  // namespace

Problem::Problem(const Component& part, std::optional<CountRange> range)
    : component(part), count(range) {
  double largest = 0;
  bool whole = true;
  for (const Row row : part.rows.all()) {
    largest = std::max(largest, std::abs(row.value));
    whole = whole && row.value == std::floor(row.value);
  }
  exponent_ = largest > 0 ? kTopExponent - std::ilogb(largest) : 0;
  step_ = whole ? std::ldexp(1.0, exponent_) : 0;
  for (const Row row : part.rows.all()) {
    values_.push_back(std::ldexp(row.value, exponent_));
    if (values_.back() != 0) smallest_ = std::min(smallest_, std::abs(values_.back()));
  }
}

double Problem::margin(double magnitude) const {
  if (magnitude * 0x1p-53 < step_) return step_ * (1 - 0x1p-10);
  return 0x1p-52 * std::max(magnitude, smallest_);
}

double Tariff::loss(const Problem& problem, std::size_t row) const {
  Sum loss = per_coalition;
  for (const int agent : problem.component.rows[row].members) loss += of_agent[agent];
  return (loss += -problem.value(row)).rounded();
}

Sum Tariff::total(const Problem& problem) const {
  Sum sum;
  for (const Sum price : of_agent) sum += price;
  if (problem.count) {
    for (int k = favoured_count(*problem.count); k > 0; --k) sum += per_coalition;
  }
  return sum;
}

Program program_of(const Problem& problem, const Tariff& tariff, std::span<const std::size_t> rows,
                   double unit, double cap, double most) {
  const int agents = problem.component.size();
  std::vector<double> demands(agents, 1);
  if (problem.count) demands.push_back(tariff.favoured_count(*problem.count));
  Program program(std::move(demands));
  for (const std::size_t j : rows) {
    const std::span<const int> members = problem.component.rows[j].members;
    program.add({.cost = std::min(tariff.loss(problem, j), cap) / unit,
                 .most = most,
                 .seed = members.size() == 1},
                members);
    if (problem.count) program.extend(agents);
  }
  if (problem.count) {
    const double price = tariff.per_coalition.rounded();
    program.add({.cost = std::min(std::abs(price), cap) / unit,
                 .most = static_cast<double>(problem.count->most - problem.count->least),
                 .entry = price > 0 ? 1.0 : -1.0,
                 .seed = true},
                {&agents, 1});
  }
  return program;
}

std::optional<Relaxation> relax(const Problem& problem, std::vector<std::size_t> rows,
                                Context& context) {
  if (!covers_everyone(problem.component, rows)) return std::nullopt;
  const std::size_t agents = problem.component.size();
  Relaxation node{std::move(rows), {std::vector<Sum>(agents)}};
  node.amounts.resize(node.rows.size());
  fit(problem, node);
  double unit = typical_loss(node, agents, problem.margin(std::abs(node.bound.rounded())));

  for (int round = 0; round < kMostRounds; ++round) {
    // A limit on the amounts would take a share of the duals.
    const Program program =
        program_of(problem, node.tariff, node.rows, unit, kDearestRelaxed * unit, kInfinity);
    LpSolution solution = solve_lp(program, context);
    if (solution.verdict == Verdict::infeasible) return std::nullopt;
    if (solution.verdict == Verdict::unfinished) break;
    const double count =  // meaningless, and unused, without a limit
        program.demands().back() - program.columns().back().entry * solution.amounts.back();
    node.amounts = std::move(solution.amounts);
    node.amounts.resize(node.rows.size());
    node.magnitude = 0;
    for (std::size_t i = 0; i < node.rows.size(); ++i) {
      node.magnitude += node.amounts[i] * std::abs(problem.value(node.rows[i]));
    }
    const double negligible = problem.margin(node.magnitude) / 16 + node.error;
    if (room_to_improve(problem, node, count) <= negligible) break;

    for (std::size_t i = 0; i < agents; ++i) node.tariff.of_agent[i] += -unit * solution.duals[i];
    if (problem.count) node.tariff.per_coalition += -unit * solution.duals.back();
    fit(problem, node);
    unit = room_to_improve(problem, node, count);
    if (unit <= negligible) break;
  }
  return node;
}

}  // namespace coalix::detail
