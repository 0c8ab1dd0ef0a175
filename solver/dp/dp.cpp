#include "dp/dp.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "dp/initial_bound.hpp"
#include "dp/ranking.hpp"
#include "dp/subset_table.hpp"
#include "dp/walk.hpp"

namespace coalix::detail {
namespace {

/// A second round of one width must promise units this much finer than the first's. That happens
/// when the first partition held a penalty. Otherwise wider scores are the safer bet.
constexpr double kWorthwhileRefinement = 1024;
constexpr int kMaxRoundsOfAWidth = 2;

/// A round in 16 bits that fails has cost at least half as much as the one in 32 that follows. So
/// where a round takes long, it is tried on the games of the first agents, which its stages solve
/// on the way. Near-ties come and go with the number of agents, so there are several trials. The
/// last comes after a third of the round.
constexpr int kLeastAgentsForTrials = 20;
constexpr int kTrials = 4;

std::optional<std::string> shortage(const Backend& backend, const DpJob& job, double bytes,
                                    Ranks& ranks, std::string_view purpose) {
  return backend.shortage(bytes, ranks, purpose, fmt::format(" for {} agents", job.agents));
}

/// One round reads half of the values to fill the table, and the other half to walk back.
double round_steps(const Backend& backend, const DpJob& job) {
  return job.steps() + backend.costs().of({0, first_agents(job.agents)});
}

/// At a scale where no sum overflows.
Verbatim safe_scoring(const InitialBound& initial) {
  return {.scale = initial.lowest < -kLargestValue ? 1.0 / 64 : 1.0};
}

constexpr const char* kRoundEntry = "dp/round";

/// Where the DP stands as it begins to fill a table.
struct Round {
  InitialBound initial;
  /// Of a score, or 0 before the first round.
  int bits = 0;
  /// How many rounds of this width came before it.
  int repeats = 0;
  /// What its quantiser spans.
  double gap = 0;
  bool holds_trials = false;

  static auto fields(auto& self) {
    return std::tie(self.initial, self.bits, self.repeats, self.gap, self.holds_trials);
  }
};

/// Fills the table and walks back, in ever wider scores until the incumbents are final.
class Rounds {
 public:
  /// The first round has been planned in the context.
  Rounds(Backend& backend, const DpJob& job, const Round& first, Context& context,
         Incumbents& incumbents)
      : backend_(backend), job_(job), round_(first), context_(context), incumbents_(incumbents) {}

  void run() {
    const bool is_short =
        round_.bits == 0 ? starts_short() : round_.bits == 16 && job_.may_be_short();
    if (is_short && in_integers<std::int16_t>()) return;
    if (round_.bits > 32 || !in_integers<std::int32_t>()) in_doubles();
  }

 private:
  bool starts_short() {
    if (!job_.may_be_short()) return false;
    if (job_.tuning.first_bits == 16) return true;
    return backend_.starts_short(job_.scores(), context_.ranks(), [this] {
      round_.holds_trials = job_.agents >= kLeastAgentsForTrials;
      return true;
    });
  }

  /// Whether the table so far settles the game of so many first agents, or need not.
  template <class Score>
  bool passes_trial(const SubsetTable<Score>& table, const Quantiser<Score>& scoring, int agents) {
    if (!kIsShort<Score> || !round_.holds_trials || agents + kTrials < job_.agents) return true;
    Incumbents unused(incumbents_.top(), agents, job_.count);
    return settle(table, scoring, agents, unused);
  }

  /// Returns whether the incumbents are final.
  template <class Score>
  bool settle(const SubsetTable<Score>& table, const Quantiser<Score>& scoring, int agents,
              Incumbents& incumbents) {
    return incumbents.top() > 1
               ? offer_ranked(table, scoring, backend_, agents, context_, incumbents)
               : walk_back(table, scoring, backend_, agents, context_, incumbents);
  }

  /// What a quantiser would have to span, if one can.
  [[nodiscard]] std::optional<double> gap_left() const {
    const auto& [ceiling, lowest] = round_.initial;
    const std::optional<Sum> last = incumbents_.to_beat();
    const double floor = last ? last->rounded() : std::min(lowest, lowest * job_.agents);
    if (floor < -kLargestValue) return std::nullopt;
    return ceiling.of(first_agents(job_.agents)) - floor + job_.agents * exact_grid(ceiling);
  }

  template <class Scoring, class Score = typename Scoring::Score>
  SubsetTable<Score> fill(const Scoring& scoring, std::string_view purpose,
                          const typename SubsetTable<Score>::Trial& trial = {}) {
    if (const auto why = shortage(backend_, job_, job_.bytes<Score>(), context_.ranks(), purpose)) {
      throw OutOfMemory(*why);
    }
    if (rounds_++ > 0) context_.plan(round_steps(backend_, job_));
    const std::string name = entry_name("dp/table", round_);
    Checkpoint& checkpoint = context_.checkpoint;
    checkpoint.forget("prune/");
    checkpoint.forget("dp/table", name);
    checkpoint.keep(kRoundEntry, [&](Writer& writer) {
      writer(round_);
      incumbents_.write(writer);
    });
    return {backend_.dp_kernels(scoring), backend_.costs(), job_, name, context_, trial};
  }

  /// Returns whether the incumbents are final. It goes on with a round of this width if one has
  /// begun.
  template <class Score>
  bool in_integers() {
    constexpr int kBits = 8 * sizeof(Score);
    std::optional<double> gap = round_.bits == kBits ? round_.gap : gap_left();
    if (std::exchange(round_.bits, kBits) != kBits) round_.repeats = 0;
    for (double last_unit = kInfinity; gap && round_.repeats < kMaxRoundsOfAWidth;
         ++round_.repeats, gap = gap_left()) {
      const Quantiser<Score> scoring(round_.initial.ceiling, round_.gap = *gap);
      if (scoring.unit() * kWorthwhileRefinement > last_unit) return false;
      last_unit = scoring.unit();
      const SubsetTable table = fill(
          scoring, rounds_ > 0 ? "settling near-ties" : kDpPurpose,
          [&](const auto& so_far, int agents) { return passes_trial(so_far, scoring, agents); });
      if (table.is_abandoned()) {
        context_.start_over();
        return false;
      }
      const bool proved = settle(table, scoring, job_.agents, incumbents_);
      if (proved || incumbents_.is_settled()) return true;
    }
    return false;
  }

  void in_doubles() {
    round_ = {.initial = round_.initial, .bits = 64};
    const SubsetTable table =
        fill(safe_scoring(round_.initial), "settling near-ties in double precision");
    offer_ranked(table, backend_, job_.agents, context_, incumbents_);
    if (incumbents_.empty() && incumbents_.overflowed) throw SumOverflow();
  }

  Backend& backend_;
  const DpJob& job_;
  Round round_;
  Context& context_;
  Incumbents& incumbents_;
  int rounds_ = 0;
};

}  // namespace

std::optional<std::string> dp_shortage(const Backend& backend, const DpJob& job, Ranks& ranks) {
  return shortage(backend, job, job.least_bytes(), ranks, kDpPurpose);
}

bool is_dp_begun(const Checkpoint& checkpoint) { return checkpoint.has(kRoundEntry); }

void solve_by_dp(Backend& first_reader, Backend& worker, const DpJob& job, Context& context,
                 Incumbents& incumbents) {
  if (job.agents == 0) {
    incumbents.offer({});
    return;
  }
  context.plan(round_steps(worker, job));
  if (std::optional<Reader> saved = context.checkpoint.recall(kRoundEntry)) {
    const auto round = saved->take<Round>();
    incumbents.take_in(*saved);
    Rounds(worker, job, round, context, incumbents).run();
    return;
  }
  context.be_patient(true);
  const InitialBound initial = find_initial_bound(first_reader, job.agents, context, incumbents);
  context.be_patient(false);
  if (initial.lowest == kInfinity) return;
  if (job.layout != nullptr || !incumbents.is_settled()) {
    Rounds(worker, job, {initial}, context, incumbents).run();
  }
}

std::vector<double> cover_by_dp(Backend& backend, const DpJob& job, int agents, Context& context) {
  const Blocks chunks({0, first_agents(agents)}, backend.costs().chunk_bits);
  context.plan(job.steps() + backend.costs().of({0, first_agents(agents)}));
  context.poll();
  if (agents == 0) return {0};
  Incumbents unused(1, agents);
  const Verbatim scoring = safe_scoring(find_initial_bound(backend, agents, context, unused));
  const SubsetTable table(backend.dp_kernels(scoring), backend.costs(), job, "cover", context);
  std::vector<double> values;
  values.reserve(bit(agents));
  for (std::uint64_t i = 0; i < chunks.count(); ++i) {
    context.poll();
    for (const double score :
         table.kernels().fetch(table.data() + chunks[i].fixed, chunks.block_size())) {
      values.push_back(score / scoring.scale);
      if (std::isinf(values.back()) && score != kForbidden) throw SumOverflow();
    }
  }
  return values;
}

}  // namespace coalix::detail
