#include "dp/walk.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <functional>
#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

#include "base/shared_work.hpp"

namespace coalix::detail {
namespace {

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
    const std::vector<Chunk> chunks = ranked_chunks(all_, 0);
    const Score best = chunks.front().peak.score;
    if (table_.total().value_or(best) != best) {
      throw std::logic_error("the layout's table disagrees with itself about the optimum");
    }
    if (best <= kWorstScore<Score>) return true;
    incumbents.bound_by(quantiser_.bound(all_, best));

    // What it has decided holds whatever the path. So a later call need only find its way back.
    const std::string name = entry_name(table_.name() + "/walk", all_);
    if (std::optional<Reader> saved = context_.checkpoint.recall(name)) {
      (*saved)(memo_, budget_, proved_);
    }
    const LiveEntry live(context_.checkpoint, name,
                         [this](Writer& writer) { writer(memo_, budget_, proved_); });
    decide(all_, 0, chunks);
    Solution partition;
    for (Mask left = all_; left != 0; left ^= partition.parts.back().id) {
      partition.parts.push_back(
          memo_.at(key(left, static_cast<int>(partition.parts.size()))).first);
    }
    incumbents.offer(std::move(partition));
    return proved_;
  }

 private:
  /// Of a round in 32 bits. A walk that gives up calls for another round.
  static constexpr double kShare = 0.5;

  /// How much more a value costs to read if its neighbours are not wanted.
  static constexpr double kScattered = 4;

  /// What even the smallest game may spend: too little time and memory to notice.
  static constexpr int kFreeCalls = 256;
  static constexpr std::size_t kFreeSets = 4096;
  static constexpr std::size_t kMostRivals = 4096;

  /// No partition of some set is worth more than `value`. If one is worth that much, `first` is its
  /// coalition of the set's highest agent. Once the walk has given up, only that partition holds.
  struct Decision {
    Sum value;
    Part first = {};
  };

  struct Chunk {
    Choices<Score> choices;
    /// No choice scores more.
    Argmax<Score> peak;
  };

  /// A choice, and the score of those whom it leaves.
  struct Rival {
    Part part;
    Score rest;
  };

  using Key = std::pair<Mask, int>;

  [[nodiscard]] Key key(Mask agents, int taken) const { return {agents, table_.layer(taken)}; }

  void charge(const Choices<Score>& choices) {
    const double reading = costs_.per_value * static_cast<double>(choices.coalitions.size());
    budget_ -= costs_.per_call + reading * (choices.coalitions.is_run() ? 1 : kScattered);
    context_.advance(reading);
  }

  /// Each with its best choice, and the best of those first.
  std::vector<Chunk> ranked_chunks(Mask agents, int taken) {
    const std::vector<Choices<Score>> all = table_.choices(agents, taken);
    std::vector<Argmax<Score>> peaks(all.size());
    const auto find_peak = [&](std::size_t i) {
      peaks[i] = table_.kernels().best_choice(all[i]);
      context_.poll();
    };
    deal_out(std::span(peaks), context_, 1, find_peak);
    std::vector<Chunk> chunks;
    for (std::size_t i = 0; i < all.size(); ++i) {
      chunks.push_back({all[i], peaks[i]});
      charge(all[i]);
    }
    std::ranges::sort(chunks, &Argmax<Score>::beats, &Chunk::peak);
    return chunks;
  }

  /// Follows the best scores down to a first partition, and improves it on the way back up.
  Sum decide(Mask agents, int taken, const std::vector<Chunk>& chunks) {
    const Mask coalition = chunks.front().peak.coalition;
    const Part first{coalition, backend_.value(coalition)};
    const Mask rest = agents ^ coalition;
    Sum value = rest != 0 ? decide(rest, taken + 1, ranked_chunks(rest, taken + 1)) : Sum();
    return improve(agents, taken, chunks, {value += first.value, first}).value;
  }

  /// Tries each choice that could beat `best`, and remembers the outcome.
  Decision improve(Mask agents, int taken, const std::vector<Chunk>& chunks, Decision best) {
    for (const Chunk& chunk : chunks) {
      const Score needed = quantiser_.score_to_beat(agents, best.value);
      if (chunk.peak.score < needed || !proved_) break;
      for (const auto& [part, rest] : rivals(chunk.choices, needed)) {
        if (part.id == best.first.id) continue;
        std::optional<Sum> value =
            best_above(agents ^ part.id, taken + 1, rest, best.value - Sum(part.value));
        if (!value) continue;
        *value += part.value;
        if (*value > best.value) best = {*value, part};
      }
    }
    return memo_[key(agents, taken)] = best;
  }

  /// The value of the best partition of a set with this score, unless that is at most `bar`.
  std::optional<Sum> best_above(Mask agents, int taken, Score score, Sum bar) {
    if (agents == 0) return Sum();
    if (score < quantiser_.score_to_beat(agents, bar)) return std::nullopt;
    if (const auto known = memo_.find(key(agents, taken)); known != memo_.end()) {
      if (known->second.first.id != 0) return known->second.value;
      if (known->second.value <= bar) return std::nullopt;
    }
    if (!can_go_on()) return std::nullopt;
    std::vector<Chunk> chunks;
    for (const Choices<Score>& choices : table_.choices(agents, taken)) {
      chunks.push_back({choices, {score}});
    }
    const Decision best = improve(agents, taken, chunks, {bar});
    return best.first.id != 0 ? std::optional(best.value) : std::nullopt;
  }

  /// The choices that score at least `needed`, with the most promising first.
  std::vector<Rival> rivals(const Choices<Score>& choices, Score needed) {
    charge(choices);
    TopChoices<Score> top =
        table_.kernels().best_choices(choices, {kMostRivals + 1, {needed, kNoCoalition}});
    proved_ = proved_ && top.peaks.size() <= kMostRivals;
    if (!proved_ || top.peaks.empty()) return {};
    std::vector<Mask> coalitions(top.peaks.size());
    std::ranges::transform(top.peaks, coalitions.begin(), &Argmax<Score>::coalition);
    const std::vector<double> values = backend_.gather(coalitions);
    budget_ -= costs_.per_call;

    std::vector<Rival> rivals;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const Score own = quantiser_.score(values[i], quantiser_.prices.of(coalitions[i]));
      rivals.push_back({{coalitions[i], values[i]}, static_cast<Score>(top.peaks[i].score - own)});
    }
    std::ranges::sort(rivals, std::greater(), [&](const Rival& rival) {
      const auto [coalition, value] = rival.part;
      return std::pair(value + quantiser_.bound(choices.agents ^ coalition, rival.rest), coalition);
    });
    return rivals;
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
