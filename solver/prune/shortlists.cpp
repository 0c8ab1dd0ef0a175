#include "prune/shortlists.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace coalix::detail {
namespace {

/// A guess aims at so many times the quota, and at a few more where the sample has little of a
/// size. One that falls short costs a second pass, and a sample can be off by a factor of two.
constexpr double kGuessMargin = 2.5;
constexpr double kSpareSampled = 100;

BySize<std::size_t> counts_of(const Shortlist& shortlist) {
  BySize<std::size_t> counts{};
  for (int size = 1; size <= kMaskBits; ++size) counts[size] = shortlist.of_size(size).size();
  return counts;
}

/// As a collector does: a size that is over its quota keeps one more, which sets its cutoff.
void trim(Shortlist& shortlist, std::size_t capacity) {
  const BySize<std::size_t> counts = counts_of(shortlist);
  const std::size_t quota = quota_for(counts, capacity);
  Candidate* kept = shortlist.candidates.data();
  const Candidate* run = kept;
  for (int size = 1; size <= kMaskBits; run += counts[size++]) {
    if (counts[size] > quota) shortlist.cutoffs[size] = run[quota].loss;
    const std::size_t count = std::min(counts[size], quota + 1);
    kept = kept == run ? kept + count : std::copy_n(run, count, kept);
  }
  shortlist.candidates.resize(kept - shortlist.candidates.data());
}

/// Each run between two cuts is in order.
void merge_runs(Candidate* first, std::span<const std::uint64_t> cuts, CandidateOrder order) {
  if (cuts.size() <= 2) return;
  const std::size_t middle = cuts.size() / 2;
  merge_runs(first, cuts.first(middle + 1), order);
  merge_runs(first, cuts.subspan(middle), order);
  std::inplace_merge(first + cuts.front(), first + cuts[middle], first + cuts.back(), order);
}

/// What share of the coalitions of each size lies in the slices that start there.
BySize<double> shares_in(std::span<const Mask> firsts, int agents) {
  const int bits = slice_bits(agents);
  BySize<double> shares{};
  for (const Mask first : firsts) {
    const int fixed = size_of(first);
    for (int more = 0; more <= bits; ++more) {
      shares[fixed + more] += static_cast<double>(binomial(bits, more)) /
                              static_cast<double>(binomial(agents, fixed + more));
    }
  }
  return shares;
}

}  // namespace

// Full lists from all ranks at once would take their number times the memory. So they come in
// groups of up to twice the capacity, and each sends only what clears the cutoffs of those before
// it.
void merge_from_all(Shortlist& shortlist, const Shortlist& own, std::size_t capacity, int agents,
                    Ranks& ranks) {
  shortlist.step = std::min(shortlist.step, ranks.least(own.step));
  for (int first = 0, end = 0; first < ranks.size(); first = end) {
    std::vector<Candidate> sent;
    if (ranks.rank() >= first) {
      std::ranges::copy_if(
          own.candidates, std::back_inserter(sent), [&](const Candidate& candidate) {
            return candidate.loss <= shortlist.cutoffs[size_of(candidate.coalition)];
          });
    }
    std::vector<std::uint64_t> cuts{shortlist.candidates.size()};
    for (int rank = 0; const std::uint64_t count : ranks.gather(std::uint64_t{sent.size()})) {
      const bool joins =
          rank == end && (rank == first || cuts.back() - cuts.front() + count <= 2 * capacity);
      cuts.push_back(cuts.back() + (joins ? count : 0));
      end += joins ? 1 : 0;
      ++rank;
    }
    shortlist.candidates.resize(cuts.back());
    Candidate* const all = shortlist.candidates.data();
    if (ranks.rank() < end) std::ranges::copy(sent, all + cuts[ranks.rank()]);
    ranks.exchange_items(all, cuts);
    const CandidateOrder order{first_agents(agents)};
    merge_runs(all, std::span(cuts).subspan(first, end - first + 1), order);
    std::inplace_merge(all, all + cuts.front(), all + cuts.back(), order);
    trim(shortlist, capacity);
  }
}

BySize<double> guess_ceilings(const Shortlist& sample, Mask first, const PricingRequest& request,
                              int agents, Ranks& ranks) {
  const std::vector<Shortlist> lists = ranks.gather(sample);
  const BySize<double> shares = shares_in(ranks.gather(first), agents);
  BySize<std::size_t> expected{};
  BySize<std::vector<double>> losses;
  for (int size = 1; size <= agents; ++size) {
    for (const Shortlist& list : lists) {
      std::ranges::transform(list.of_size(size), std::back_inserter(losses[size]),
                             &Candidate::loss);
    }
    if (shares[size] > 0) {
      expected[size] = std::llround(static_cast<double>(losses[size].size()) / shares[size]);
    }
  }
  const auto quota = static_cast<double>(quota_for(expected, request.capacity));
  BySize<double> ceilings = request.ceilings;
  for (int size = 1; size <= agents; ++size) {
    const auto wanted = std::llround(kGuessMargin * quota * shares[size] + kSpareSampled);
    if (wanted < std::ssize(losses[size])) {
      std::ranges::nth_element(losses[size], losses[size].begin() + wanted);
      ceilings[size] = losses[size][wanted];
    }
  }
  return ceilings;
}

bool is_borne_out(const Shortlist& shortlist, const BySize<double>& guess,
                  const PricingRequest& request) {
  const BySize<std::size_t> counts = counts_of(shortlist);
  const std::size_t quota = quota_for(counts, request.capacity);
  for (int size = 1; size <= kMaskBits; ++size) {
    if (guess[size] < request.ceilings[size] && counts[size] <= quota) return false;
  }
  return true;
}

}  // namespace coalix::detail
