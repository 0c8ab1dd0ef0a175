#include "sparse/tree/value_grid.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace coalix::detail {
namespace {

/// How far a double may lie from the decimal that it means, after a product or two.
constexpr double kDecimalNoise = 0x1p-51;

/// With no more steps than this in a solution, that noise adds up to less than the next.
constexpr double kMostSteps = 0x1p42;
constexpr double kStepMargin = 0x1p-8;

/// The greatest multiple of `step` that all amounts are multiples of, or 0.
double coarsest_multiple(std::span<const double> amounts, double step, double noise) {
  std::int64_t divisor = 0;
  for (const double amount : amounts) {
    const double steps = amount / step;
    if (std::abs(steps - std::rint(steps)) > noise * steps) return 0;
    if (divisor != 1) divisor = std::gcd(divisor, std::llrint(steps));
  }
  return step * static_cast<double>(divisor);
}

}  // namespace

double common_step(const ScaledProblem& problem) {
  std::vector<double> amounts;
  for (const Column column : problem.original.columns.all()) {
    if (column.value != 0) amounts.push_back(std::abs(column.value));
  }
  double terms = 0;
  for (const Row& row : problem.original.rows) {
    if (row.spare != 0) amounts.push_back(std::abs(row.spare));
    terms += row.is_single() || row.spare != 0 ? row.most : 0;
  }
  if (amounts.empty()) return problem.step();
  const auto [smallest, largest] = std::ranges::minmax(amounts);
  if (problem.step() > 0 && largest < 0x1p53) {
    return problem.scaled(coarsest_multiple(amounts, 1, 0));
  }
  const double finest = std::max(largest / kMostSteps * terms, 0x1p-1000);
  double step = smallest;
  for (double place = std::floor(std::log10(smallest)); step >= finest; --place) {
    if (const double found = coarsest_multiple(amounts, step, kDecimalNoise); found > 0) {
      return problem.scaled(found);
    }
    step = std::pow(10.0, place);
  }
  return 0;
}

Sum Aim::cutoff(const Incumbents& incumbents) const {
  const std::optional<Sum> last = incumbents.to_beat();
  if (!last) return floor;
  return std::max({floor, problem.scaled(incumbents.cutoff_for(*last)),
                   problem.scaled(*last) += step * (1 - kStepMargin)});
}

ValueGrid::ValueGrid(const Aim& aim, Sum origin, double error, double largest, double units)
    : origin_(origin), most_units_(units), noise_(0x1p-8 / aim.problem.original.size()) {
  const double finest = std::max({largest / units, error, 0x1p-900});
  unit_ =
      aim.step >= finest ? std::ldexp(aim.step, std::ilogb(finest) - std::ilogb(aim.step)) : finest;
  if (unit_ < finest) unit_ *= 2;
  error_ = 0x1p-6 + error / unit_;
}

int ValueGrid::above(double amount) const {
  return static_cast<int>(std::ceil(std::max(amount / unit_, -most_units_) - noise_));
}

double ValueGrid::bar_for(Sum cutoff) const {
  const double units = (cutoff - origin_).rounded() / unit_;
  return std::floor(units * (units > 0 ? 1 - 0x1p-50 : 1 + 0x1p-50) - error_);
}

double ValueGrid::worth_at_most(double units) const {
  return (Sum(unit_).times(units + error_) += origin_).rounded_up();
}

}  // namespace coalix::detail
