#include "model/list.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

namespace coalix::detail {
namespace {

/// The listing that counts for `coalition`, if any. Drops it and all before it from `rest`.
const Listing* take_best(std::span<const Listing>& rest, Mask coalition, Sense sense) {
  if (!rest.empty() && rest.front().coalition < coalition) {
    rest = {std::ranges::lower_bound(rest, coalition, {}, &Listing::coalition), rest.end()};
  }
  const double sign = sign_of(sense);
  const Listing* best = nullptr;
  for (; !rest.empty() && rest.front().coalition == coalition; rest = rest.subspan(1)) {
    const double value = rest.front().value;  // NaN wins, so that it is reported
    if (best == nullptr || sign * value > sign * best->value || std::isnan(value)) {
      best = rest.data();
    }
  }
  return best;
}

}  // namespace

ListSource::ListSource(int agents, std::vector<Listing> listings, Missing missing)
    : Source(agents), listings_(std::move(listings)), missing_(missing) {
  std::ranges::sort(listings_, {}, [](const Listing& x) { return std::tie(x.coalition, x.line); });
  if (missing_ == Missing::zero) return;
  for (const Listing& listing : listings_) {
    if (coalitions_.empty() || coalitions_.back() != listing.coalition) {
      coalitions_.push_back(listing.coalition);
    }
  }
}

double ListSource::take_value(std::span<const Listing>& rest, Mask coalition, Sense sense) const {
  const Listing* best = take_best(rest, coalition, sense);
  if (best != nullptr) return sign_of(sense) * best->value;
  return missing_ == Missing::zero ? 0 : kForbidden;
}

const double* ListSource::read(Cube cube, Sense sense, double* scratch) const {
  std::span<const Listing> rest = listings_;
  for_each_coalition(cube, [&](std::uint64_t i, Mask coalition) {
    scratch[i] = take_value(rest, coalition, sense);
  });
  return scratch;
}

void ListSource::gather(std::span<const Mask> coalitions, Sense sense, double* out) const {
  std::span<const Listing> rest = listings_;
  for (std::size_t i = 0; i < coalitions.size(); ++i) {
    if (i > 0 && coalitions[i] <= coalitions[i - 1]) rest = listings_;
    out[i] = take_value(rest, coalitions[i], sense);
  }
}

const std::vector<Mask>* ListSource::listed() const {
  return missing_ == Missing::forbid ? &coalitions_ : nullptr;
}

std::optional<std::size_t> ListSource::line(Mask coalition, Sense sense) const {
  std::span<const Listing> rest = listings_;
  const Listing* best = take_best(rest, coalition, sense);
  return best != nullptr ? std::optional(best->line) : std::nullopt;
}

}  // namespace coalix::detail
