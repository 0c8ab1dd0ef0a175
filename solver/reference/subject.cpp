#include "reference/subject.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <coalix/error.hpp>
#include <limits>

#include "model/pair_weights.hpp"
#include "model/text.hpp"

namespace coalix::reference {

Subject::Subject(const Game& game, const VerifyOptions& options)
    : source_(detail::GameAccess::source(game)),
      names_(game.names()),
      options_(options),
      sense_(options.minimize ? detail::Sense::minimize : detail::Sense::maximize),
      max_size_(std::min(options.max_size.value_or(game.agents()), game.agents())) {}

double Subject::value(Mask coalition) const {
  if (size_of(coalition) > max_size_) return kForbidden;
  const double value = source_.value(coalition, sense_);
  if (value < detail::kInfinity) return value;
  const auto line = source_.line(coalition, sense_);
  throw InputError(
      fmt::format("{}the value of {} is {}; give it a number, or {} to forbid the coalition",
                  line ? fmt::format("line {}: ", *line) : "", spell(coalition),
                  std::isnan(value) ? "NaN" : fmt::to_string(turned(value)), turned(kForbidden)));
}

Wide Subject::magnitude(std::span<const Mask> coalitions) const {
  const detail::PairWeights* pairs = source_.pair_weights();
  Wide sum = 0;
  for (const Mask coalition : coalitions) {
    if (pairs == nullptr) {
      sum += std::abs(value(coalition));
      continue;
    }
    for (Mask rest = coalition; rest != 0; rest &= rest - 1) {
      for (Mask others = rest; others != 0; others &= others - 1) {
        sum += std::abs(pairs->weight(lowest_agent(rest), lowest_agent(others))) / pairs->divisor();
      }
    }
  }
  return sum;
}

bool Subject::has_whole_weights() const {
  const detail::PairWeights* pairs = source_.pair_weights();
  if (pairs == nullptr) return false;
  for (int a = 0; a < agents(); ++a) {
    for (int b = 0; b <= a; ++b) {
      if (!is_whole(pairs->weight(a, b))) return false;
    }
  }
  return true;
}

// Doubles are evenly spaced below the least normal one.
Wide Subject::rounding(Wide magnitude) const {
  return 4 * agents() * 0x1p-53L * std::max<Wide>(magnitude, std::numeric_limits<double>::min());
}

std::string Subject::spell(Mask coalition) const {
  return detail::format_coalition(coalition, names_);
}

}  // namespace coalix::reference
