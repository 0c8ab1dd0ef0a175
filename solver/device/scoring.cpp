#include "device/scoring.hpp"

#include <algorithm>

namespace coalix::detail {
namespace {

/// The units that the gap may span. The margin takes the rounding of the gap and of each price.
constexpr double kGapUnits = -(kWorstScore<std::int32_t> + 4.0 * kMaxAgents);

}  // namespace

Quantiser::Quantiser(const Prices& ceiling, double gap)
    : unit_(std::max(power_of_two_above(gap / kGapUnits), exact_grid(ceiling))), scale_(1 / unit_) {
  std::ranges::transform(ceiling.of_agent, prices.of_agent.begin(),
                         [this](double price) { return units_above(price); });
}

Quantiser::Score Quantiser::score_to_beat(Mask agents, const Sum& value) const {
  double units_below = -units_above(-value.rounded());
  if (units_below * unit_ == value.rounded() && value.remainder() < 0) units_below -= 1;
  const double score = units_below + 1 - prices.of(agents);
  return static_cast<Score>(std::clamp(score, kWorstScore<Score> + 1.0, 1.0));
}

}  // namespace coalix::detail
