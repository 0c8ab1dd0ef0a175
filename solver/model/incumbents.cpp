#include "model/incumbents.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace coalix::detail {
namespace {

std::vector<std::uint64_t> ids_of(const Solution& solution) {
  std::vector<std::uint64_t> ids(solution.parts.size());
  std::ranges::transform(solution.parts, ids.begin(), &Part::id);
  return ids;
}

}  // namespace

void Incumbents::offer(Solution solution) {
  if (!count_.holds(solution.parts.size())) return;
  std::ranges::sort(solution.parts, {}, &Part::id);
  const Sum value = solution.value();
  if (!std::isfinite(value.rounded())) {
    overflowed = overflowed || std::ranges::count(solution.parts, kForbidden, &Part::value) == 0;
    return;
  }
  if (const std::optional<Sum> last = to_beat(); last && !(value > *last)) return;
  if (top_ > 1 && !known_.insert(ids_of(solution)).second) return;
  const auto place = std::ranges::upper_bound(values_, value, std::greater()) - values_.begin();
  values_.insert(values_.begin() + place, value);
  ranked_.insert(ranked_.begin() + place, std::move(solution));
  if (ranked_.size() <= top_) return;
  if (top_ > 1) known_.erase(ids_of(ranked_.back()));
  values_.pop_back();
  ranked_.pop_back();
}

std::optional<Sum> Incumbents::to_beat() const {
  return values_.size() == top_ ? std::optional(values_.back()) : std::nullopt;
}

Sum Incumbents::cutoff_for(Sum value) const {
  return value += lead_tolerance(std::abs(value.rounded()), step, terms_);
}

std::optional<Sum> Incumbents::cutoff() const {
  const std::optional<Sum> last = to_beat();
  return last ? std::optional(cutoff_for(*last)) : std::nullopt;
}

// The factor covers the rounding of the gap, and that of a sum of a few hundred losses.
double Incumbents::gap_to(Sum total) const {
  const std::optional<Sum> least = cutoff();
  return least ? (total - *least).rounded() * (1 + 0x1p-40) : kInfinity;
}

void Incumbents::bound_by(double bound) {
  bound_ = std::min(bound_, step == 1 ? std::floor(bound) : bound);
}

void Incumbents::take_in(Reader& reader) {
  for (Solution& solution : reader.take<std::vector<Solution>>()) offer(std::move(solution));
  bound_ = std::min(bound_, reader.take<double>());
  reader(step, prices, overflowed);
}

bool Incumbents::is_settled() const {
  const std::optional<Sum> least = cutoff();
  return least && Sum(bound_) <= *least;
}

Standing Incumbents::standing(const Standing& known) const {
  const Standing best = known.best_with({empty() ? Sum(-kInfinity) : values_.front(), Sum(bound_)});
  return best.bound <= cutoff_for(best.value) ? Standing::proved(best.value) : best;
}

}  // namespace coalix::detail
