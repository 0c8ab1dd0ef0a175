#include "auction/core_program.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "lp/nearest_point.hpp"
#include "lp/quiet_highs.hpp"
#include "model/prices.hpp"

namespace coalix::detail {
namespace {

/// What HiGHS sees as the largest discount, or less. Its tolerance is then 2^-42 of that.
constexpr double kLargest = 0x1p12;
constexpr double kTolerance = 1e-9;

}  // namespace

CoreProgram::CoreProgram(std::vector<double> vcg) : vcg_(std::move(vcg)) {
  if (!vcg_.empty()) unit_ = power_of_two_above(std::ranges::max(vcg_)) / kLargest;
}

bool CoreProgram::limit(std::vector<int> group, double most, double excess) {
  if (group.empty() || excess <= kTolerance * unit_) return false;
  const auto [known, is_new] = limits_.try_emplace(std::move(group), kInfinity);
  return std::exchange(known->second, std::clamp(most, 0.0, known->second)) != known->second;
}

double CoreProgram::largest_sum(Context& context) const {
  QuietHighs highs;
  highs->setOptionValue("primal_feasibility_tolerance", kTolerance);
  for (const double most : vcg_) highs->addCol(-1, 0, most / unit_, 0, nullptr, nullptr);
  const std::vector<double> ones(vcg_.size(), 1);
  for (const auto& [group, most] : limits_) {
    const std::vector<HighsInt> members(group.begin(), group.end());
    highs->addRow(-kHighsInf, most / unit_, static_cast<HighsInt>(members.size()), members.data(),
                  ones.data());
  }
  if (highs.run([&] { context.advance_blindly(); }) != HighsModelStatus::kOptimal) {
    throw std::runtime_error("HiGHS failed on the core's payments");
  }
  return -highs->getObjectiveValue() * unit_;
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
  std::vector<double> discounts = nearest_point(winners, spaces, kTolerance * unit_ / 16, context);
  for (const int i : all) discounts[i] = std::clamp(vcg_[i] - discounts[i], 0.0, vcg_[i]);
  return discounts;
}

}  // namespace coalix::detail
