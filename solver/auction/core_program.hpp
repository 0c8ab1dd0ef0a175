// The master problem of core payments (Day and Cramton, 2012): a linear program for the least
// revenue, then a quadratic one for the point nearest to VCG. Both have a constraint for each group
// so far.
#pragma once

#include <map>
#include <vector>

#include "base/context.hpp"

namespace coalix::detail {

/// Chooses discounts from 0 up to VCG's, under limits on the sums of some groups.
class CoreProgram {
 public:
  /// At least one of them is positive. With weights, each squared distance is divided by one.
  CoreProgram(std::vector<double> vcg, std::vector<double> weights);

  /// Limits a group whose discounts are now `excess` too much. Returns false if that is mere
  /// rounding, and so changes nothing.
  bool limit(std::vector<int> group, double most, double excess);

  /// Those with the largest sum, and of those the nearest to VCG's.
  [[nodiscard]] std::vector<double> solve(Context& context) const;

 private:
  [[nodiscard]] double largest_sum(Context& context) const;

  std::vector<double> vcg_;
  std::vector<double> weights_;
  /// HiGHS sees all amounts in this unit, a power of two.
  double unit_ = 1;
  std::map<std::vector<int>, double> limits_;
};

}  // namespace coalix::detail
