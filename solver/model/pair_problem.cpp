#include "model/pair_problem.hpp"

#include <algorithm>
#include <functional>

#include "base/sum.hpp"

namespace coalix::detail {

double PairProblem::easy_bound() const {
  Sum twice;
  std::vector<double> gains;
  for (int a = 0; a < agents(); ++a) {
    gains.clear();
    for (int b = 0; b < agents(); ++b) {
      if (a != b && weight(a, b) > 0) gains.push_back(weight(a, b));
    }
    if (std::ssize(gains) >= rules.max_size) {
      std::ranges::nth_element(gains, gains.begin() + rules.max_size - 1, std::greater());
      gains.resize(rules.max_size - 1);
    }
    for (const double gain : gains) twice += gain;
    twice += 2 * weight(a, a);
  }
  return weights.divided_up(twice.rounded_up() / 2);
}

}  // namespace coalix::detail
