// The linear program gives the largest sum. Its duals show which limits and bounds hold with
// equality wherever that sum is reached, and the quadratic program keeps to that face.
#include "auction/core_program.hpp"

#include <Highs.h>

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "model/prices.hpp"
#include "pricing/quiet_highs.hpp"

namespace coalix::detail {
namespace {

/// What HiGHS sees as the largest discount, or less. Its tolerance is then 2^-42 of that.
constexpr double kLargest = 0x1p12;
constexpr double kTolerance = 1e-9;

/// The duals are ratios of small whole numbers, so one below this is 0.
constexpr double kLeastDual = 1e-7;

void run(Highs& highs) {
  if (!run_to_optimum(highs)) throw std::runtime_error("HiGHS failed on the core's payments");
}

}  // namespace

CoreProgram::CoreProgram(std::vector<double> vcg) : vcg_(std::move(vcg)) {
  if (!vcg_.empty()) unit_ = power_of_two_above(std::ranges::max(vcg_)) / kLargest;
}

bool CoreProgram::limit(std::vector<int> group, double most, double excess) {
  if (group.empty() || excess <= kTolerance * unit_) return false;
  const auto [known, is_new] = limits_.try_emplace(std::move(group), kInfinity);
  return std::exchange(known->second, std::clamp(most, 0.0, known->second)) != known->second;
}

std::vector<double> CoreProgram::solve() const {
  Highs highs;
  make_quiet(highs);
  highs.setOptionValue("primal_feasibility_tolerance", kTolerance);
  highs.setOptionValue("qp_regularization_value", 0.0);
  const auto winners = static_cast<HighsInt>(vcg_.size());
  for (const double most : vcg_) highs.addCol(-1, 0, most / unit_, 0, nullptr, nullptr);
  const std::vector<double> ones(winners, 1);
  for (const auto& [group, most] : limits_) {
    const std::vector<HighsInt> members(group.begin(), group.end());
    highs.addRow(-kHighsInf, most / unit_, static_cast<HighsInt>(members.size()), members.data(),
                 ones.data());
  }
  run(highs);

  const HighsSolution largest = highs.getSolution();
  for (HighsInt i = 0; i < winners; ++i) {
    const double at = largest.col_value[i];
    if (std::abs(largest.col_dual[i]) > kLeastDual) highs.changeColBounds(i, at, at);
    highs.changeColCost(i, -vcg_[i] / unit_);
  }
  for (HighsInt row = 0; row < highs.getNumRow(); ++row) {
    const double at = largest.row_value[row];
    if (std::abs(largest.row_dual[row]) > kLeastDual) highs.changeRowBounds(row, at, at);
  }
  std::vector<HighsInt> diagonal(winners + 1);
  std::iota(diagonal.begin(), diagonal.end(), 0);
  highs.passHessian(winners, winners, static_cast<HighsInt>(HessianFormat::kTriangular),
                    diagonal.data(), diagonal.data(), ones.data());
  run(highs);

  std::vector<double> discounts(winners);
  for (HighsInt i = 0; i < winners; ++i) {
    discounts[i] = std::clamp(highs.getSolution().col_value[i] * unit_, 0.0, vcg_[i]);
  }
  return discounts;
}

}  // namespace coalix::detail
