// A partition is a path of choices, and the table gives the best way to finish any path. So the
// next best partition leaves one that is known at some step, for the next best choice there, and
// then takes the best choices (Lawler, 1972).
#include "dp/ranking.hpp"

#include <algorithm>
#include <map>
#include <queue>
#include <utility>
#include <vector>

namespace coalix::detail {
namespace {

template <class Score>
class Ranking {
 public:
  Ranking(const SubsetTable<Score>& table, Backend& backend, int agents, Context& context)
      : table_(table), backend_(backend), context_(context) {
    if (const auto first = choice({first_agents(agents), 0}, 0)) {
      push({kNoStep, {first_agents(agents), 0}, 0}, first->score);
    }
  }

  /// The score of the next partition, if there is one.
  [[nodiscard]] std::optional<double> next_score() const {
    return queue_.empty() ? std::nullopt : std::optional(queue_.top().first);
  }

  /// What reading values has cost so far.
  [[nodiscard]] double cost() const { return cost_; }

  Solution take_next() {
    auto [score, last] = queue_.top();
    for (queue_.pop();; last = steps_.size() - 1) {
      const Step step = steps_[last];
      const Argmax<Score> taken = choices(step.place, step.rank).at(step.rank);
      if (const auto rival = choice(step.place, step.rank + 1)) {
        push({step.before, step.place, step.rank + 1},
             score - (static_cast<double>(taken.score) - rival->score));
      }
      steps_[last].part = {taken.coalition, backend_.value(taken.coalition)};
      if (taken.coalition == step.place.first) break;
      steps_.push_back({last, {step.place.first ^ taken.coalition, step.place.second + 1}, 0});
    }
    Solution partition;
    for (; last != kNoStep; last = steps_[last].before) {
      partition.parts.push_back(steps_[last].part);
    }
    context_.poll();
    return partition;
  }

 private:
  static constexpr std::size_t kNoStep = ~std::size_t{0};
  static constexpr std::size_t kFirstChoices = 128;

  /// The agents who are left, and how many coalitions have been taken.
  using Place = std::pair<Mask, int>;

  struct Step {
    std::size_t before;
    Place place;
    std::size_t rank;  ///< of the choice that it makes there
    Part part = {};
  };

  struct KnownChoices {
    std::vector<Argmax<Score>> choices;
    std::size_t asked_for = 0;
  };

  void push(const Step& step, double score) {
    if (!(score > kWorstScore<Score>)) return;
    queue_.emplace(score, steps_.size());
    steps_.push_back(step);
  }

  std::optional<Argmax<Score>> choice(Place place, std::size_t rank) {
    const std::vector<Argmax<Score>>& best = choices(place, rank);
    return rank < best.size() ? std::optional(best[rank]) : std::nullopt;
  }

  /// The best first, and as far as this rank if there are so many.
  const std::vector<Argmax<Score>>& choices(Place place, std::size_t rank) {
    KnownChoices& known = known_[{place.first, table_.layer(place.second)}];
    if (rank >= known.asked_for) {
      known.asked_for = std::max(kFirstChoices, 8 * rank);
      known.choices = best_choices(place, known.asked_for);
    }
    return known.choices;
  }

  std::vector<Argmax<Score>> best_choices(Place place, std::size_t count) {
    TopChoices<Score> top{count};
    for (const Choices<Score>& chunk : table_.choices(place.first, place.second)) {
      top.merge(table_.kernels().best_choices(chunk, {count, top.bar}));
      cost_ += backend_.costs().of(chunk.coalitions);
      context_.poll();
    }
    std::ranges::sort(top.peaks, &Argmax<Score>::beats);
    return std::move(top.peaks);
  }

  const SubsetTable<Score>& table_;
  Backend& backend_;
  Context& context_;
  std::vector<Step> steps_;
  std::priority_queue<std::pair<double, std::size_t>> queue_;
  std::map<Place, KnownChoices> known_;
  double cost_ = 0;
};

}  // namespace

template <class Score>
bool offer_ranked(const SubsetTable<Score>& table, const Quantiser<Score>& quantiser,
                  Backend& backend, int agents, Context& context, Incumbents& incumbents) {
  constexpr std::size_t kSpare = 1024;
  const Mask all = first_agents(agents);
  Ranking ranking(table, backend, agents, context);
  double budget = kInfinity;
  for (std::size_t taken = 0; const std::optional<double> score = ranking.next_score(); ++taken) {
    if (taken == 0) {
      incumbents.bound_by(quantiser.bound(all, static_cast<Score>(*score)));
    }
    const std::optional<Sum> last = incumbents.to_beat();
    if (last && *score < quantiser.score_to_beat(all, *last)) break;
    if (taken == incumbents.top()) budget = 2 * ranking.cost() + DpJob{agents}.splittings() / 10;
    if (taken > 2 * incumbents.top() + kSpare || ranking.cost() > budget) return false;
    incumbents.offer(ranking.take_next());
  }
  return true;
}

template bool offer_ranked(const SubsetTable<std::int16_t>&, const Quantiser<std::int16_t>&,
                           Backend&, int, Context&, Incumbents&);
template bool offer_ranked(const SubsetTable<std::int32_t>&, const Quantiser<std::int32_t>&,
                           Backend&, int, Context&, Incumbents&);

void offer_ranked(const SubsetTable<double>& table, Backend& backend, int agents, Context& context,
                  Incumbents& incumbents) {
  Ranking ranking(table, backend, agents, context);
  for (std::size_t taken = 0; taken < incumbents.top() && ranking.next_score(); ++taken) {
    incumbents.offer(ranking.take_next());
  }
}

}  // namespace coalix::detail
