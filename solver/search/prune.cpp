// Price, prune, search. Prices decide only how long this takes: every claim rests on a shortlist,
// which says what the coalitions that it leaves out lose at least.
#include "search/prune.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "pricing/pool.hpp"
#include "search/greedy.hpp"
#include "search/remainders.hpp"
#include "search/search.hpp"

namespace coalix::detail {
namespace {

/// Prices are good enough when the bound could fall by less than this share of a shortlist's reach.
constexpr double kCloseEnough = 0.1;

/// Searches start with few survivors, to get a good partition cheaply, and widen by this factor.
constexpr std::size_t kFirstSurvivors = 512;
constexpr std::size_t kWidening = 4;

/// A shortlist that proves too short grows by this factor, since a pass costs more than a search.
constexpr std::size_t kLeap = 16;

/// A search that cannot be the last may take this long for each survivor.
constexpr double kTrialSecondsPerSurvivor = 1e-6;

/// After a pass that took this long, a search may spare the next.
constexpr double kLongPass = 0.2;

/// For setting up a search.
constexpr double kSecondsPerSurvivor = 4e-8;

class Pruning {
 public:
  Pruning(Pricer& pricer, const PruneLimits& limits, int threads, Effort& effort,
          Findings& findings)
      : pricer_(pricer),
        limits_(limits),
        effort_(effort),
        findings_(findings),
        threads_(threads),
        agents_(pricer.agents()),
        search_(threads, effort, findings) {}

  void run() {
    effort_.monitor().be_patient(true);
    std::size_t capacity = std::min(pricer_.usual_capacity(), limits_.survivors);
    std::optional<Evidence> evidence = find_prices(capacity);
    while (evidence && !search(*evidence, capacity == limits_.survivors, kInfinity)) {
      if (capacity == limits_.survivors) {
        throw OutOfMemory(fmt::format(
            "prices leave more than {} coalitions in play, which is all that pruning holds",
            capacity));
      }
      const double limit = evidence->gauge.limit(findings_);
      capacity = std::min(capacity * kLeap, limits_.survivors);
      const Sieve sieve = evidence->sieve_up_to(limit, capacity);
      const BySize<double> known = evidence->sizes.least();
      evidence.reset();
      evidence = gather_evidence(sieve, known);
    }
    if (!findings_.best && findings_.overflowed) throw SumOverflow();
  }

 private:
  /// Column generation. Empty if the game was solved on the way.
  std::optional<Evidence> find_prices(std::size_t capacity) {
    Pool pool(agents_, findings_.count, pricer_.open(findings_), effort_);
    offer_greedy({}, pool.prices(), pricer_, findings_);
    for (int pass = 0;; ++pass) {
      const double start = effort_.seconds();
      if (pass < limits_.repricings) follow_guesses(pool);
      Evidence evidence = gather_evidence(
          {.prices = pool.prices(), .capacity = capacity, .expected = pool.low_losses()},
          for_every_size(-kInfinity));
      const double seconds = effort_.seconds() - start;
      if (is_solved(evidence)) return std::nullopt;
      if (pass >= limits_.repricings || !improve_prices(evidence, pool)) return evidence;
      if (seconds > kLongPass && search(evidence, false, seconds / 4)) return std::nullopt;
    }
  }

  void follow_guesses(Pool& pool) {
    for (std::vector<Part> guesses; !(guesses = pricer_.guess(pool)).empty();) {
      for (const Part& part : guesses) pool.add(part);
      pool.reprice();
    }
  }

  /// Returns whether the pool has prices that are worth another pass.
  bool improve_prices(const Evidence& evidence, Pool& pool) {
    BySize<double> least = evidence.sizes.least();
    for (double& loss : least) loss += pool.fee();
    const double excess = agents_ * most_excess(least, agents_);
    const double before = pool.total() + excess;
    const double reach = evidence.select(kInfinity, limits_.survivors).reach;
    const double span = reach < kInfinity ? reach - evidence.floor : 0;
    const double negligible =
        std::max(kCloseEnough * span, 2 * agents_ * exact_grid(evidence.prices));
    // The prices are the best for the pool, so they can gain no more than it missed.
    if (pool.is_fitted() && excess <= negligible) return false;

    for (const Candidate& candidate : evidence.shortlist.candidates) {
      pool.add({candidate.coalition, candidate.value});
    }
    pool.reprice();
    offer_greedy(pool.favourites(), pool.prices(), pricer_, findings_);
    const double gain = before - pool.total();
    return gain > negligible && pool.prices().of_agent != evidence.prices.of_agent;
  }

  Evidence gather_evidence(const Sieve& sieve, const BySize<double>& known) {
    Evidence evidence(sieve.prices, agents_, findings_.count, pricer_.sift(sieve), known);
    effort_.monitor().be_patient(false);
    findings_.bound = std::min(findings_.bound, evidence.gauge.bound(evidence.floor));
    findings_.integral = evidence.shortlist.step == 1;
    const double excess = most_excess(evidence.sizes.least(), agents_);
    if (std::abs(excess) <= kLargestValue) {
      findings_.offer_prices(raised(sieve.prices, excess, agents_));
    }
    return evidence;
  }

  [[nodiscard]] bool is_solved(const Evidence& evidence) const {
    return !(evidence.floor < evidence.gauge.limit(findings_));
  }

  /// Searches ever more of the candidates, for up to `seconds`. Returns whether the findings are
  /// final. If no wider shortlist will follow, it spares no effort within this one's reach.
  bool search(const Evidence& evidence, bool widest, double seconds) {
    const double deadline = effort_.seconds() + seconds;
    for (std::size_t count = next_count_; !is_solved(evidence);) {
      const double limit = evidence.gauge.limit(findings_);
      const Selection selection = evidence.select(limit, count);
      const double cleared = clear(evidence, selection, widest && selection.complete, deadline);
      if (cleared >= std::min(limit, evidence.gauge.limit(findings_))) return true;
      findings_.bound = std::min(findings_.bound, evidence.gauge.bound(cleared));

      if (effort_.seconds() > deadline) return false;
      if (evidence.gauge.limit(findings_) <= selection.reach) continue;
      count = std::max(kFirstSurvivors, selection.count) * kWidening;
      if (seconds == kInfinity) next_count_ = count;
      if (selection.complete) return false;
    }
    return true;
  }

  /// Returns a loss below which no partition beats the findings. It stops early if a find makes
  /// most of the selection useless, and unless it is `dogged`, if it can see no end.
  double clear(const Evidence& evidence, const Selection& selection, bool dogged, double deadline) {
    const auto size = static_cast<double>(selection.count);
    effort_.spend({kSecondsPerSurvivor * size});
    const Gauge& gauge = evidence.gauge;
    // The margin lets in partitions that tie with the floor, if the survivors all do.
    const double margin =
        gauge.step() / 2 + 4 * gauge.error(evidence.floor) + agents_ * exact_grid(evidence.prices);
    const double ceiling = std::max(selection.far_reach, selection.reach) + margin;
    const Survivors survivors(evidence, evidence.below(ceiling, selection), threads_);
    const auto limit = [&] { return gauge.limit(findings_); };
    const Selection few = evidence.select(limit(), selection.count / kWidening);
    const double much_lower =
        selection.count > kFirstSurvivors && few.reach < limit() ? few.reach : -kInfinity;
    const auto search_below = [&](double loss, double seconds) {
      return search_.run(survivors, gauge,
                         {loss, much_lower, std::min(seconds, deadline - effort_.seconds())});
    };
    if (limit() <= selection.reach) {
      return search_below(kInfinity, kInfinity) ? kInfinity : evidence.floor;
    }

    const double trial = kTrialSecondsPerSurvivor * std::max<double>(size, kFirstSurvivors);
    bool finished = search_below(ceiling, trial);
    double reach = selection.reach;
    if (limit() > reach && search_remainders(evidence, selection, survivors, ceiling,
                                             std::min(selection.complete ? trial : trial / 4,
                                                      deadline - effort_.seconds()),
                                             pricer_, effort_, findings_)) {
      reach = std::max(reach, selection.far_reach);
    }
    if (!finished && limit() > much_lower && (limit() <= reach || dogged)) {
      finished = search_below(reach, kInfinity);
    }
    return finished ? reach : evidence.floor;
  }

  Pricer& pricer_;
  PruneLimits limits_;
  Effort& effort_;
  Findings& findings_;
  int threads_;
  int agents_;
  Search search_;
  std::size_t next_count_ = kFirstSurvivors;
};

}  // namespace

void solve_by_pruning(Pricer& pricer, const PruneLimits& limits, int threads, Effort& effort,
                      Findings& findings) {
  if (pricer.agents() == 0) {
    findings.offer(Partition{});
    return;
  }
  Pruning(pricer, limits, threads, effort, findings).run();
}

}  // namespace coalix::detail
