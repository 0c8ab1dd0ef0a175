// A member's Shapley value is the mean over sizes of her mean marginal contribution at that size.
// So all that is needed is the sum of the values at each size, with her and without. Those sums
// are compensated, and nothing is rounded until their differences have been taken.
#include "payoffs/shapley.hpp"

#include <algorithm>
#include <coalix/layouts/rank.hpp>

#include "model/sum.hpp"

namespace coalix::detail {
namespace {

constexpr int kBlockBits = 10;

/// Sums of values by the size of the coalition.
struct Totals {
  explicit Totals(int members) : all(members + 1), with(members, all) {}

  void credit(Mask members, int size, Sum sum) {
    for (; members != 0; members &= members - 1) with[lowest_agent(members)][size] += sum;
  }

  std::vector<Sum> all;
  std::vector<std::vector<Sum>> with;
};

/// Each value is added twice: to its block's sum at its size, which goes to the members that the
/// block fixes, and to the sum at its place over blocks that fix as many, which goes to the rest.
Totals add_up(int members, const std::function<void(Mask, std::span<double>)>& read) {
  const int low_bits = std::min(members, kBlockBits);
  Totals totals(members);
  std::vector<double> values(bit(low_bits));
  std::vector by_place(members - low_bits + 1, std::vector<Sum>(values.size()));
  for (Mask first = 0; first < bit(members); first += values.size()) {
    read(first, values);
    if (first == 0) values[0] = 0;
    const int fixed = size_of(first);
    std::vector<Sum> by_size(low_bits + 1);
    for (Mask low = 0; low < values.size(); ++low) {
      by_size[size_of(low)] += values[low];
      by_place[fixed][low] += values[low];
    }
    for (int size = 0; size <= low_bits; ++size) {
      totals.all[fixed + size] += by_size[size];
      totals.credit(first, fixed + size, by_size[size]);
    }
  }
  for (int fixed = 0; fixed <= members - low_bits; ++fixed) {
    for (Mask low = 0; low < values.size(); ++low) {
      totals.credit(low, fixed + size_of(low), by_place[fixed][low]);
    }
  }
  return totals;
}

}  // namespace

std::vector<double> shapley_value(
    int members, const std::function<void(Mask first, std::span<double> values)>& read) {
  const Totals totals = add_up(members, read);
  std::vector<double> shares;
  for (const std::vector<Sum>& with : totals.with) {
    Sum means;
    for (int others = 0; others < members; ++others) {
      const Sum marginals = with[others + 1] - (totals.all[others] - with[others]);
      means += marginals.rounded() / static_cast<double>(binomial(members - 1, others));
    }
    shares.push_back(means.rounded() / members);
  }
  return shares;
}

}  // namespace coalix::detail
