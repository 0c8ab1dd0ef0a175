#include "dp/walk.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <stdexcept>
#include <tuple>
#include <vector>

namespace coalix::detail {
namespace {

/// The best choice in each chunk of a set's choices, and the best of all.
template <class Score>
struct ChunkMaxima {
  std::vector<Choices<Score>> chunks;
  std::vector<Argmax<Score>> peaks;
  Argmax<Score> best{kWorstScore<Score>};

  ChunkMaxima(const SubsetTable<Score>& table, Mask agents, int taken, const Costs& costs,
              Context& context)
      : chunks(table.choices(agents, taken)) {
    for (const Choices<Score>& chunk : chunks) {
      peaks.push_back(table.kernels().best_choice(chunk));
      best.merge(peaks.back());
      context.advance(costs.per_value * static_cast<double>(chunk.coalitions.size()));
    }
  }

  [[nodiscard]] bool is_feasible() const { return best.score > kWorstScore<Score>; }
};

/// A memoised search for the best partition of a set in the original values. The table's scores
/// are upper bounds, so a choice that scores too little to beat the best so far is never tried.
template <class Score>
class Walk {
 public:
  Walk(const SubsetTable<Score>& table, const Quantiser<Score>& quantiser, Backend& backend,
       int agents, Context& context)
      : table_(table),
        quantiser_(quantiser),
        backend_(backend),
        context_(context),
        costs_(backend.costs()),
        all_(first_agents(agents)),
        budget_(DpJob{agents}.splittings() * kShare + 2 * costs_.of({0, all_}) +
                kFreeCalls * costs_.per_call),
        max_sets_(std::max<std::size_t>(kFreeSets, bit(agents) / 256)) {}

  bool run(Incumbents& incumbents) {
    const ChunkMaxima<Score> maxima = look(all_, 0);
    if (table_.total().value_or(maxima.best.score) != maxima.best.score) {
      throw std::logic_error("the layout's table disagrees with itself about the optimum");
    }
    if (!maxima.is_feasible()) return true;
    incumbents.bound_by(quantiser_.bound(all_, maxima.best.score));
    decide(all_, 0, maxima);
    Solution partition;
    for (Mask left = all_; left != 0; left ^= partition.parts.back().id) {
      partition.parts.push_back(
          memo_.at(key(left, static_cast<int>(partition.parts.size()))).first);
    }
    incumbents.offer(std::move(partition));
    return proved_;
  }

 private:
  /// Of the DP's steps. After 16 bits the next round is cheap, and after 32 it is dear.
  static constexpr double kShare = kIsShort<Score> ? 0.025 : 0.1;

  /// What even the smallest game may spend: too little time and memory to notice.
  static constexpr int kFreeCalls = 256;
  static constexpr std::size_t kFreeSets = 4096;
  static constexpr std::size_t kMostRivals = 4096;

  /// A partition of some set: its value, and the coalition of the set's highest agent.
  struct Decision {
    Sum value;
    Part first;
  };

  using Key = std::pair<Mask, int>;

  [[nodiscard]] Key key(Mask agents, int taken) const { return {agents, table_.layer(taken)}; }

  ChunkMaxima<Score> look(Mask agents, int taken) {
    ChunkMaxima<Score> maxima(table_, agents, taken, costs_, context_);
    for (const Choices<Score>& chunk : maxima.chunks) budget_ -= costs_.of(chunk.coalitions);
    return maxima;
  }

  /// The best partition of `agents` that holds `coalition`.
  Decision choose(Mask agents, int taken, Mask coalition) {
    const Mask rest = agents ^ coalition;
    const Key after = key(rest, taken + 1);
    if (rest != 0 && !memo_.contains(after)) decide(rest, taken + 1, look(rest, taken + 1));
    Decision decision{rest != 0 ? memo_.at(after).value : Sum(),
                      {coalition, backend_.value(coalition)}};
    decision.value += decision.first.value;
    budget_ -= costs_.per_call;
    return decision;
  }

  void decide(Mask agents, int taken, const ChunkMaxima<Score>& maxima) {
    Decision best = choose(agents, taken, maxima.best.coalition);
    Score needed = quantiser_.score_to_beat(agents, best.value);
    for (std::size_t i = 0; i < maxima.chunks.size(); ++i) {
      if (maxima.peaks[i].score < needed) continue;
      for (const Argmax<Score>& rival : rivals(maxima.chunks[i], needed)) {
        if (rival.coalition == maxima.best.coalition) continue;
        if (rival.score < needed || !can_go_on()) break;
        const Decision other = choose(agents, taken, rival.coalition);
        if (other.value > best.value) {
          best = other;
          needed = quantiser_.score_to_beat(agents, best.value);
        }
      }
    }
    memo_[key(agents, taken)] = best;
  }

  /// The chunk's choices that score at least `needed`, best first.
  std::vector<Argmax<Score>> rivals(const Choices<Score>& chunk, Score needed) {
    if (!proved_) return {};
    budget_ -= costs_.of(chunk.coalitions);
    TopChoices<Score> top =
        table_.kernels().best_choices(chunk, {kMostRivals + 1, {needed, kNoCoalition}});
    proved_ = top.peaks.size() <= kMostRivals;
    if (!proved_) return {};
    std::ranges::sort(top.peaks, &Argmax<Score>::beats);
    return std::move(top.peaks);
  }

  /// Asked only when there is more to try. Once it says no, the walk just finishes its path.
  bool can_go_on() {
    proved_ = proved_ && budget_ > 0 && memo_.size() < max_sets_;
    return proved_;
  }

  const SubsetTable<Score>& table_;
  const Quantiser<Score>& quantiser_;
  Backend& backend_;
  Context& context_;
  Costs costs_;
  Mask all_;
  double budget_;
  std::size_t max_sets_;
  bool proved_ = true;
  boost::unordered_flat_map<Key, Decision> memo_;
};

}  // namespace

template <class Score>
bool walk_back(const SubsetTable<Score>& table, const Quantiser<Score>& quantiser, Backend& backend,
               int agents, Context& context, Incumbents& incumbents) {
  return Walk(table, quantiser, backend, agents, context).run(incumbents);
}

template bool walk_back(const SubsetTable<std::int16_t>&, const Quantiser<std::int16_t>&, Backend&,
                        int, Context&, Incumbents&);
template bool walk_back(const SubsetTable<std::int32_t>&, const Quantiser<std::int32_t>&, Backend&,
                        int, Context&, Incumbents&);

}  // namespace coalix::detail
