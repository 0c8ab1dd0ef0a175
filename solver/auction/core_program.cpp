#include "auction/core_program.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "lp/column_generation.hpp"
#include "lp/nearest_point.hpp"
#include "model/prices.hpp"

namespace coalix::detail {
namespace {

/// What HiGHS sees as the largest discount, or less. Its tolerance is then 2^-42 of that.
constexpr double kLargest = 0x1p12;
constexpr double kTolerance = 1e-9;

}  // namespace

CoreProgram::CoreProgram(std::vector<double> vcg, std::vector<double> weights)
    : vcg_(std::move(vcg)), weights_(std::move(weights)) {
  // One who wins no goods has no reserve, and moves from VCG only if she must.
  constexpr double kLeastWeight = 0x1p-32;
  const double largest = weights_.empty() ? 0 : std::ranges::max(weights_);
  for (double& weight : weights_) {
    weight = largest > 0 ? std::max(weight / largest, kLeastWeight) : 1;
  }
  weights_.resize(vcg_.size(), 1);
  if (!vcg_.empty()) unit_ = power_of_two_above(std::ranges::max(vcg_)) / kLargest;
}

bool CoreProgram::limit(std::vector<int> group, double most, double excess) {
  if (group.empty() || excess <= kTolerance * unit_) return false;
  const auto [known, is_new] = limits_.try_emplace(std::move(group), kInfinity);
  return std::exchange(known->second, std::clamp(most, 0.0, known->second)) != known->second;
}

double CoreProgram::largest_sum(Context& context) const {
  std::vector<Interval> constraints;
  std::vector<std::vector<int>> groups_of(vcg_.size());
  for (const auto& [group, most] : limits_) {
    for (const int winner : group) {
      groups_of[winner].push_back(static_cast<int>(constraints.size()));
    }
    constraints.push_back({-kInfinity, most / unit_});
  }
  for (std::size_t i = 0; i < vcg_.size(); ++i) {
    groups_of[i].push_back(static_cast<int>(constraints.size()));
    constraints.push_back({-kInfinity, vcg_[i] / unit_});
  }
  LinearProgram program(std::move(constraints));
  for (const std::vector<int>& groups : groups_of) program.add({.cost = -1, .seed = true}, groups);
  const LpSolution solution = generate_columns(program, {.primal_tolerance = kTolerance}, context);
  if (solution.status != LpStatus::solved) {
    throw std::runtime_error("HiGHS failed on the core's payments");
  }
  Sum sum;
  for (const auto& [winner, discount] : solution.joined) sum += discount;
  return sum.rounded() * unit_;
}

/// The point's coordinates are what each winner pays beyond VCG.
std::vector<double> CoreProgram::solve(Context& context) const {
  const auto winners = static_cast<int>(vcg_.size());
  const auto beyond = [&](const std::vector<int>& group, double amount) {
    Sum sum;
    for (const int i : group) sum += vcg_[i];
    return (sum += -amount).rounded();
  };
  std::vector<int> all(winners);
  std::iota(all.begin(), all.end(), 0);
  std::vector<HalfSpace> spaces{{all, -1, -beyond(all, largest_sum(context))}};
  for (const auto& [group, most] : limits_) spaces.push_back({group, 1, beyond(group, most)});
  for (const int i : all) {
    spaces.push_back({{i}, 1, 0});
    spaces.push_back({{i}, -1, -vcg_[i]});
  }
  std::vector<double> discounts =
      nearest_point({weights_}, spaces, kTolerance * unit_ / 16, context);
  for (const int i : all) discounts[i] = std::clamp(vcg_[i] - discounts[i], 0.0, vcg_[i]);
  return discounts;
}

}  // namespace coalix::detail
