#include "device/scoring.hpp"

#include <algorithm>

namespace coalix::detail {
namespace {

/// The units that the gap may span. The margin takes the rounding of the gap and of each price.
template <class Score>
constexpr double kGapUnits = -(kWorstScore<Score> + 4.0 * kMaxAgents);

}  // namespace

template <class Integer>
Quantiser<Integer>::Quantiser(const Prices& ceiling, double gap)
    : unit_(std::max(power_of_two_above(gap / kGapUnits<Score>), exact_grid(ceiling))),
      scale_(1 / unit_) {
  std::ranges::transform(ceiling.of_agent, prices.of_agent.begin(),
                         [this](double price) { return units_above(price); });
}

template <class Integer>
Integer Quantiser<Integer>::score_to_beat(Mask agents, const Sum& value) const {
  double units_below = -units_above(-value.rounded());
  if (units_below * unit_ == value.rounded() && value.remainder() < 0) units_below -= 1;
  const double score = units_below + 1 - prices.of(agents);
  return static_cast<Score>(std::clamp(score, kWorstScore<Score> + 1.0, 1.0));
}

template class Quantiser<std::int16_t>;
template class Quantiser<std::int32_t>;

}  // namespace coalix::detail
