#include "model/partition.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

namespace coalix::detail {
namespace {

std::vector<Mask> coalitions_of(const Partition& partition) {
  std::vector<Mask> coalitions(partition.parts.size());
  std::ranges::transform(partition.parts, coalitions.begin(), &Part::coalition);
  return coalitions;
}

}  // namespace

std::optional<Sum> Findings::to_beat() const {
  return ranked_.size() == top ? std::optional(ranked_.rbegin()->first) : std::nullopt;
}

void Findings::offer(Partition partition) {
  if (!count.holds(partition.parts.size())) return;
  std::ranges::sort(partition.parts, {}, &Part::coalition);
  const Sum value = partition.value();
  if (!std::isfinite(value.rounded())) {
    overflowed = overflowed || std::ranges::count(partition.parts, kForbidden, &Part::value) == 0;
    return;
  }
  if (const std::optional<Sum> last = to_beat(); last && !(value > *last)) return;
  if (!known_.insert(coalitions_of(partition)).second) return;
  if (!best || value > best->value()) best = partition;
  ranked_.emplace(value, std::move(partition));
  if (ranked_.size() > top) {
    known_.erase(coalitions_of(ranked_.rbegin()->second));
    ranked_.erase(std::prev(ranked_.end()));
  }
}

void Findings::offer_prices(const Prices& ceiling) {
  if (!prices || total_above(ceiling) < total_above(*prices)) prices = ceiling;
}

}  // namespace coalix::detail
