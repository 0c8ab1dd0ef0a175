#include "model/pair_weights.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "base/decimal.hpp"

namespace coalix::detail {

PairWeights::PairWeights(int agents, std::vector<double> weights, double divisor,
                         std::vector<double> masses)
    : Source(agents), weights_(std::move(weights)), divisor_(divisor), masses_(std::move(masses)) {
  if (divisor_ != 1) return;
  constexpr double kLeastPenalty = 1e12;
  DecimalUnits magnitude;
  for (const double weight : weights_) {
    const bool is_penalty = std::abs(weight) >= kLeastPenalty && weight == std::floor(weight);
    if (!is_penalty) magnitude.add(std::abs(weight));
  }
  if (!magnitude.is_exact()) return;
  divisor_ = magnitude.scale();
  for (double& weight : weights_) weight = std::rint(weight * divisor_);
}

double PairWeights::value_of(std::span<const int> members, Sense sense) const {
  if (!is_wide()) return value(mask_of(members), sense);
  Sum sum;
  for (std::size_t i = 0; i < members.size(); ++i) {
    for (const int b : members.first(i + 1)) sum += weight(members[i], b);
  }
  return sum.rounded() / (sign_of(sense) * divisor_);
}

double PairWeights::divided_up(double weight) const {
  const double value = weight / divisor_;
  return Sum(value).times(divisor_) < Sum(weight) ? next_above(value) : value;
}

double PairWeights::step(Sense sense) const {
  double magnitude = 0;
  for (int a = 0; a < agents(); ++a) {
    for (int b = 0; b <= a; ++b) {
      const double own = sign_of(sense) * weight(a, b);
      if (own != std::floor(own)) return 0;
      magnitude += a == b && own > kForbidden ? std::abs(own) : std::max(0.0, own);
    }
  }
  return divisor_ == 1 || magnitude < 0x1p28 ? 1 / divisor_ : 0;
}

double PairWeights::most_per_member(Sense sense) const {
  double most = 0;
  for (int a = 0; a < agents(); ++a) {
    double share = 0;
    for (int b = 0; b < agents(); ++b) {
      share += std::max(0.0, sign_of(sense) * weight(a, b)) / (a == b ? 1 : 2);
    }
    most = std::max(most, share);
  }
  return most / divisor_ * (1 + 0x1p-40);
}

const double* PairWeights::read(Cube cube, Sense sense, double* scratch) const {
  std::array<double, kMaskBits> gains{};
  for (int a = 0; a < agents(); ++a) gains[a] = weight(a, a);
  const double* end = list_sums(cube, 0, gains.data(), scratch);
  const double divisor = sign_of(sense) * divisor_;
  for (double* value = scratch; value != end; ++value) *value /= divisor;
  return scratch;
}

/// `sum` is for those who have joined, all above the cube's agents, and `gains` says what each of
/// the cube's agents would add to it. Returns the end of what was written.
double* PairWeights::list_sums(Cube cube, double sum, const double* gains, double* out) const {
  const Mask undecided = cube.fixed | cube.free;
  if (undecided == 0) {
    *out = sum;
    return out + 1;
  }
  const int agent = static_cast<int>(std::bit_width(undecided)) - 1;
  const Cube rest{cube.fixed & ~bit(agent), cube.free & ~bit(agent)};
  if (contains(cube.free, agent)) out = list_sums(rest, sum, gains, out);

  std::array<double, kMaskBits> with_agent;  // NOLINT(*-member-init): only lower agents are read
  for (int lower = 0; lower < agent; ++lower) {
    with_agent[lower] = gains[lower] + weight(agent, lower);
  }
  return list_sums(rest, sum + gains[agent], with_agent.data(), out);
}

}  // namespace coalix::detail
