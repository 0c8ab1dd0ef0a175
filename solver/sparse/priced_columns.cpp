#include "sparse/priced_columns.hpp"

#include <algorithm>
#include <utility>

namespace coalix::detail {
namespace {

BySize<double> least_losses(const Shortlist& shortlist, BySize<double> least) {
  for (int size = 1; size <= kMaskBits; ++size) {
    const std::span<const Candidate> run = shortlist.of_size(size);
    const double listed = run.empty() ? kInfinity : run.front().loss;
    least[size] = std::max(least[size], std::min(listed, shortlist.cutoffs[size]));
  }
  return least;
}

}  // namespace

PricedColumns::PricedColumns(const Prices& at, int agent_count, CountRange count, Shortlist found,
                             const BySize<double>& known)
    : prices(at),
      agents(agent_count),
      coalitions(count),
      shortlist(std::move(found)),
      sizes(least_losses(shortlist, known), agents, count),
      gauge(prices, agents, sizes.least()),
      floor(sizes.after(0).any[agents]) {}

Selection PricedColumns::select(double limit, std::size_t count) const {
  Selection all;
  for (int size = 1; size <= agents; ++size) all.runs.push_back(shortlist.of_size(size));
  Selection selection = below(limit, std::move(all));
  if (selection.count > 2 * count) shorten(selection, count);

  BySize<double>& cutoffs = selection.cutoffs;
  for (int size = 1; size <= agents; ++size) {
    const std::span<const Candidate> rest =
        shortlist.of_size(size).subspan(selection.runs[size - 1].size());
    cutoffs[size] = std::min(shortlist.cutoffs[size], rest.empty() ? kInfinity : rest.front().loss);
    cutoffs[size] = std::max(cutoffs[size], sizes.least()[size]);
    if (const double others = sizes.after(1).any[agents - size]; others < kInfinity) {
      selection.reach = std::min(selection.reach, cutoffs[size] + others);
    }
    for (int other = 1; other <= std::min(size, agents - size); ++other) {
      selection.far_reach =
          std::min(selection.far_reach,
                   cutoffs[size] + cutoffs[other] + sizes.after(2).any[agents - size - other]);
    }
  }
  return selection;
}

Selection PricedColumns::below(double limit, Selection selection) const {
  selection.count = 0;
  for (std::span<const Candidate>& run : selection.runs) {
    run = {run.begin(), std::ranges::partition_point(
                            run, [&](const Candidate& c) { return least_total(c) < limit; })};
    selection.count += run.size();
  }
  return selection;
}

/// Takes from the run whose next candidate has the least total, a sixty-fourth of the count at a
/// time. Among ties the runs take turns.
void PricedColumns::shorten(Selection& selection, std::size_t count) const {
  const std::vector<std::span<const Candidate>> whole = selection.runs;
  std::vector<std::pair<double, std::size_t>>
      next;  // each run's least total, and how many it has given
  next.reserve(whole.size());
  for (const auto run : whole) {
    next.emplace_back(run.empty() ? kInfinity : least_total(run.front()), 0);
  }
  for (selection.count = 0; selection.count < count;) {
    const auto least = std::ranges::min_element(next);
    const std::span<const Candidate> run = whole[least - next.begin()];
    const std::size_t taken = std::min(run.size(), least->second + count / 64 + 1);
    selection.count += taken - least->second;
    *least = {taken < run.size() ? least_total(run[taken]) : kInfinity, taken};
  }
  for (std::size_t i = 0; i < whole.size(); ++i) selection.runs[i] = whole[i].first(next[i].second);
  selection.complete = false;
}

PricingRequest PricedColumns::request_up_to(double limit, std::size_t capacity) const {
  PricingRequest request{.prices = prices, .capacity = capacity};
  for (int size = 1; size <= agents; ++size) {
    const double others = sizes.after(1).any[agents - size];
    request.ceilings[size] = others < kInfinity ? limit - others + gauge.error(limit) : -kInfinity;
    request.expected[size] = std::min(shortlist.cutoffs[size], request.ceilings[size]);
    if (!std::isfinite(request.expected[size])) request.expected[size] = 0;
  }
  return request;
}

}  // namespace coalix::detail
