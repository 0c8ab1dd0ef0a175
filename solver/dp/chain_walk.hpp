// From the tables of a Chain back to allocations: branch and bound with the tables for bounds, as
// in walk.hpp. Without near-ties it costs one pass over a table for each bidder.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "dp/chain.hpp"

namespace coalix::detail {

/// Depth first. The first step splits the goods between the early bidders and the late ones. Then
/// each late bidder takes her bundle, in rising order, and each early one in falling order.
template <class Scoring>
class ChainWalk {
 public:
  ChainWalk(Chain<Scoring>& chain, std::optional<int> absent, Incumbents& incumbents)
      : chain_(chain), absent_(absent), incumbents_(incumbents) {
    const int bidders = chain.valuations.bidders();
    early_ = absent.value_or(bidders - 1);
    late_ = absent ? *absent + 1 : early_;
    order_.push_back(kNobody);
    for (int i = late_; i < bidders; ++i) order_.push_back(i);
    for (int i = early_ - 1; i >= 0; --i) order_.push_back(i);
    chain.own(bidders - 1);
    surplus_from_.resize(order_.size() + 1);
    for (std::size_t step = order_.size(); step-- > 0;) {
      surplus_from_[step] = surplus_from_[step + 1] + (step > 0 ? chain.surplus(order_[step]) : 0);
    }
  }

  /// Returns false if it gives up among near-ties, which it never does in doubles.
  bool run() {
    enter({first_agents(chain_.valuations.goods())});
    const double patience =
        kPatience * static_cast<double>(incumbents_.top() + 1) * scan_cost(path_[0]);
    while (!path_.empty()) {
      ChainStep& place = path_.back();
      const bool promising = !place.choices.empty() && place.last_score() >= least_score(place);
      if (promising) {
        take(place);
      } else {
        if (kRounded && place.cut_short && place.choices.empty()) return false;
        path_.pop_back();
      }
      if (kRounded && work_ > patience * static_cast<double>(order_.size())) return false;
    }
    return true;
  }

 private:
  using Score = typename Scoring::Score;
  static constexpr bool kRounded = std::is_integral_v<Score>;
  static constexpr int kNobody = -1;

  /// Choices beyond those wanted that a step looks at, and walks beyond those wanted in all.
  static constexpr std::size_t kSpareChoices = 1024;
  static constexpr double kPatience = kIsShort<Score> ? 2 : 16;

  struct ChainStep {
    /// The goods for the early bidders who have yet to choose, and for the late ones.
    Mask early = 0;
    Mask late = 0;
    /// The bids so far, and their sum with the values of the idle bidders.
    std::vector<Part> bids = {};
    Sum value = {};
    /// Those that have yet to be tried, with the best last.
    std::vector<Argmax<Score>> choices = {};
    bool cut_short = false;

    [[nodiscard]] Score last_score() const { return choices.back().score; }
  };

  [[nodiscard]] double scan_cost(const ChainStep& place) const {
    return chain_.backend.costs().of({0, place.early | place.late});
  }

  /// What the rest of the walk must score from the last place of the path.
  [[nodiscard]] Score least_score(const ChainStep& place) const {
    const std::optional<Sum> bar = incumbents_.cutoff();
    if (!bar) return kRounded ? kWorstScore<Score> + 1 : std::numeric_limits<Score>::lowest();
    Sum rest = *bar - place.value;
    if constexpr (kRounded) {
      rest += -surplus_from_[path_.size() - 1] * chain_.scoring.unit();
      return chain_.scoring.score_to_beat(place.early | place.late, rest);
    } else {
      return rest.remainder() < 0 ? rest.rounded() : next_above(rest.rounded());
    }
  }

  /// Goes on with the best choice that is left.
  void take(ChainStep& place) {
    const Mask part = place.choices.back().coalition;
    place.choices.pop_back();
    const int bidder = order_[path_.size() - 1];
    ChainStep next{place.early, place.late, place.bids, place.value};
    (bidder >= late_ ? next.late : next.early) ^= part;
    if (bidder == kNobody) {
      next.late = part;
    } else {
      const Mask mask = chain_.mask_of(bidder) | part;
      const double value = part == 0 ? chain_.valuations.idle[bidder] : chain_.backend.value(mask);
      next.value += value;
      if (part != 0) next.bids.push_back({chain_.valuations.id_of(bidder, part), value});
    }
    if (path_.size() == order_.size()) {
      incumbents_.offer(chain_.valuations.solution_of(std::move(next.bids), absent_));
    } else if (is_worth_a_visit(next)) {
      enter(std::move(next));
    }
  }

  /// Ties often differ only in who gets a good that nobody wants, and then they soon meet again.
  bool is_worth_a_visit(const ChainStep& place) {
    if (incumbents_.top() > 1) return true;
    const auto [seen, is_new] =
        visited_.try_emplace({path_.size(), place.early, place.late}, place.value);
    if (!is_new && place.value <= seen->second) return false;
    seen->second = place.value;
    return true;
  }

  void enter(ChainStep next) {
    const int bidder = order_[path_.size()];
    ChainStep& place = path_.emplace_back(std::move(next));
    const bool is_late = bidder >= late_;
    // One part's table, and the other's. `aside` is the score of the goods that this step ignores.
    Splittings<Score> splittings{{0, is_late ? place.late : place.early}};
    splittings.first = bidder == kNobody ? chain_.from(late_) : chain_.own(bidder);
    splittings.second =
        is_late ? chain_.from(bidder + 1) : chain_.before(bidder == kNobody ? early_ : bidder);
    splittings.set = splittings.parts.free;
    const Score aside =
        is_late ? chain_.kernels->fetch(chain_.before(early_) + place.early, 1)[0] : 0;

    TopChoices<Score> top{incumbents_.top() + (kRounded ? kSpareChoices : 0)};
    if constexpr (kRounded) {
      const int least = std::clamp(least_score(place) - aside, kWorstScore<Score> + 1, 1);
      top.bar = {static_cast<Score>(least), kNoCoalition};
    }
    const Blocks chunks(splittings.parts, chain_.backend.costs().chunk_bits + 2);
    for (std::uint64_t i = 0; i < chunks.count(); ++i) {
      splittings.parts = chunks[i];
      top.merge(chain_.kernels->best_splittings(splittings, {top.count, top.bar}));
      work_ += chain_.backend.costs().of(chunks[i]);
      chain_.context.poll();
    }
    place.cut_short = top.peaks.size() == top.count;
    place.choices = std::move(top.peaks);
    std::ranges::sort(place.choices, [](const auto& a, const auto& b) { return b.beats(a); });
    for (Argmax<Score>& choice : place.choices) choice.score = add_scores(choice.score, aside);
  }

  Chain<Scoring>& chain_;
  std::optional<int> absent_;
  Incumbents& incumbents_;
  /// Early bidders come before the one, and late ones from the other on.
  int early_ = 0;
  int late_ = 0;
  /// Who chooses at each step, and the surplus of those from that step on.
  std::vector<int> order_;
  std::vector<double> surplus_from_;
  std::vector<ChainStep> path_;
  std::map<std::tuple<std::size_t, Mask, Mask>, Sum> visited_;
  double work_ = 0;
};

}  // namespace coalix::detail
