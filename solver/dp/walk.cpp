#include "dp/walk.hpp"

#include <algorithm>
#include <stdexcept>
#include <tuple>
#include <unordered_map>
#include <vector>

namespace coalix::detail {
namespace {

/// The best choice in each chunk of a set's choices, and the best of all.
template <class Score>
struct Outlook {
  std::vector<Choices<Score>> chunks;
  std::vector<Peak<Score>> peaks;
  Peak<Score> best{kWorstScore<Score>};

  Outlook(const SubsetTable<Score>& table, Mask agents, const Costs& costs, Monitor& monitor)
      : chunks(table.choices(agents)) {
    for (const Choices<Score>& chunk : chunks) {
      peaks.push_back(table.kernels().best_choice(chunk));
      best.merge(peaks.back());
      monitor.advance(costs.per_value * static_cast<double>(chunk.coalitions.size()));
    }
  }

  [[nodiscard]] bool is_feasible() const { return best.score > kWorstScore<Score>; }
};

/// A memoised search for the best partition of a set in the original values. The table's scores
/// are upper bounds, so a choice that scores too little to beat the best so far is never tried.
class Walk {
 public:
  using Score = std::int32_t;

  Walk(const SubsetTable<Score>& table, const Quantiser& quantiser, Backend& backend, int agents,
       Monitor& monitor)
      : table_(table),
        quantiser_(quantiser),
        backend_(backend),
        monitor_(monitor),
        costs_(backend.costs()),
        all_(first_agents(agents)),
        budget_(DpJob{agents}.splittings() / 10 + 2 * costs_.of({0, all_}) +
                kFreeCalls * costs_.per_call),
        max_sets_(std::max<std::size_t>(kFreeSets, bit(agents) / 256)) {
    memo_[0] = {};
  }

  WalkOutcome run() {
    const Outlook<Score> outlook = look(all_);
    if (table_.total().value_or(outlook.best.score) != outlook.best.score) {
      throw std::logic_error("the layout's table disagrees with itself about the optimum");
    }
    if (!outlook.is_feasible()) return {};
    decide(all_, outlook);
    Partition partition;
    for (Mask left = all_; left != 0; left ^= partition.parts.back().coalition) {
      partition.parts.push_back(memo_.at(left).first);
    }
    return {std::move(partition), proved_, quantiser_.bound(all_, outlook.best.score)};
  }

 private:
  /// What even the smallest game may spend: too little time and memory to notice.
  static constexpr int kFreeCalls = 256;
  static constexpr std::size_t kFreeSets = 4096;

  /// A partition of some set: its value, and the coalition of the set's highest agent.
  struct Decision {
    Sum value;
    Part first;
  };

  Outlook<Score> look(Mask agents) {
    Outlook<Score> outlook(table_, agents, costs_, monitor_);
    for (const Choices<Score>& chunk : outlook.chunks) budget_ -= costs_.of(chunk.coalitions);
    return outlook;
  }

  /// The best partition of `agents` that holds `coalition`.
  Decision choose(Mask agents, Mask coalition) {
    const Mask rest = agents ^ coalition;
    if (!memo_.contains(rest)) decide(rest, look(rest));
    Decision decision{memo_.at(rest).value, {coalition, backend_.value(coalition)}};
    decision.value += decision.first.value;
    budget_ -= costs_.per_call;
    return decision;
  }

  void decide(Mask agents, const Outlook<Score>& outlook) {
    Decision best = choose(agents, outlook.best.coalition);
    Score needed = quantiser_.score_to_beat(agents, best.value);
    for (std::size_t i = 0; i < outlook.chunks.size(); ++i) {
      if (outlook.peaks[i].score < needed) continue;
      for (const Peak<Score>& rival : rivals(outlook.chunks[i], needed)) {
        if (rival.coalition == outlook.best.coalition) continue;
        if (rival.score < needed || !can_go_on()) break;
        const Decision other = choose(agents, rival.coalition);
        if (other.value > best.value) {
          best = other;
          needed = quantiser_.score_to_beat(agents, best.value);
        }
      }
    }
    memo_[agents] = best;
  }

  /// The chunk's choices that score at least `needed`, best first.
  std::vector<Peak<Score>> rivals(const Choices<Score>& chunk, Score needed) {
    if (!can_go_on()) return {};
    budget_ -= costs_.of(chunk.coalitions);
    auto rivals = table_.kernels().choices_from(chunk, needed);
    if (!rivals) {
      proved_ = false;
      return {};
    }
    std::ranges::sort(*rivals, {},
                      [](auto peak) { return std::tuple(-peak.score, peak.coalition); });
    return *std::move(rivals);
  }

  /// Asked only when there is more to try. Once it says no, the walk just finishes its path.
  bool can_go_on() {
    proved_ = proved_ && budget_ > 0 && memo_.size() < max_sets_;
    return proved_;
  }

  const SubsetTable<Score>& table_;
  const Quantiser& quantiser_;
  Backend& backend_;
  Monitor& monitor_;
  Costs costs_;
  Mask all_;
  double budget_;
  std::size_t max_sets_;
  bool proved_ = true;
  std::unordered_map<Mask, Decision> memo_;
};

}  // namespace

WalkOutcome walk_back(const SubsetTable<std::int32_t>& table, const Quantiser& quantiser,
                      Backend& backend, int agents, Monitor& monitor) {
  return Walk(table, quantiser, backend, agents, monitor).run();
}

std::optional<Partition> trace_back(const SubsetTable<double>& table, Backend& backend, int agents,
                                    Monitor& monitor) {
  Partition partition;
  for (Mask left = first_agents(agents); left != 0; left ^= partition.parts.back().coalition) {
    const Outlook<double> outlook(table, left, backend.costs(), monitor);
    if (!outlook.is_feasible()) return std::nullopt;
    partition.parts.push_back({outlook.best.coalition, backend.value(outlook.best.coalition)});
  }
  return partition;
}

}  // namespace coalix::detail
