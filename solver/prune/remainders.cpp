#include "prune/remainders.hpp"

#include <algorithm>
#include <utility>

#include "sparse/disjoint.hpp"

namespace coalix::detail {
namespace {

/// Between two requests for values.
constexpr std::size_t kMostCompletions = 1 << 13;
constexpr std::size_t kMostScanned = 1 << 18;

/// The options that the nodes of one path may hold between them: 64 MiB.
constexpr std::size_t kMostHeld = 1 << 22;

constexpr double kSecondsPerScanned = 1.5e-9;

class RemainderSearch {
 public:
  RemainderSearch(const PricedColumns& priced, const Selection& selection,
                  const Survivors& survivors, double limit, double seconds, Pricer& pricer,
                  Context& context, Incumbents& incumbents)
      : priced_(priced),
        cutoffs_(selection.cutoffs),
        survivors_(survivors),
        pricer_(pricer),
        context_(context),
        incumbents_(incumbents),
        prices_(priced.prices, priced.agents),
        room_(std::min(kMostHeld, (priced.agents + 1) * survivors.options.size() + 1)),
        arena_(allocate_host<Survivor>(room_ + kDisjointOverrun, false)),
        limit_(std::min(limit, priced.gauge.limit(incumbents))),
        deadline_(context.work_seconds() + seconds) {
    least_.assign(priced.agents + 2, for_every_size(kInfinity));
    for (int taken = 0; taken < priced.agents; ++taken) {
      const BySize<double>& others = survivors.sizes.after(taken + 1).any;
      for (int left = 1; left + taken <= priced.agents; ++left) {
        for (int size = 1; size <= left; ++size) {
          least_[taken][left] = std::min(least_[taken][left], cutoffs_[size] + others[left - size]);
        }
      }
    }
  }

  bool run() {
    const Mask all = first_agents(priced_.agents);
    ask(all, 0);
    const bool finished = extend(all, 0, survivors_.options, 0);
    answer();
    return finished;
  }

 private:
  /// Some survivors, as a range of `chosen_`, and their total loss.
  struct Completion {
    std::size_t begin;
    std::size_t end;
    double spent;
  };

  /// Adds each option that fits to the path, and then each later one. Returns false to give up.
  bool extend(Mask left, double spent, std::span<const Survivor> options, std::size_t held) {
    Survivor* const kept = arena_.get() + held;
    const std::size_t disjoint = copy_disjoint(options, ~left, kept, room_ - held);
    scanned_ += options.size() / 4 + 4 * disjoint + 16;
    if (!keep_up() || held + disjoint >= room_) return false;
    const BySize<double>& least = least_[path_.size() + 1];
    const std::span fitting(
        kept, std::remove_if(kept, kept + disjoint, [&](const Survivor& option) {
          return !(spent + option.loss + least[size_of(left ^ option.members)] < limit_);
        }));
    // All of these first, since few coalitions often do best.
    for (const Survivor& option : fitting) {
      path_.push_back(option.members);
      ask(left ^ option.members, spent + option.loss);
      path_.pop_back();
      if (!keep_up()) return false;
    }
    for (std::size_t i = 0; i + 1 < fitting.size(); ++i) {
      path_.push_back(fitting[i].members);
      if (!extend(left ^ fitting[i].members, spent + fitting[i].loss, fitting.subspan(i + 1),
                  held + fitting.size())) {
        return false;
      }
      path_.pop_back();
    }
    return true;
  }

  void ask(Mask left, double spent) {
    if (!(spent + cutoffs_[size_of(left)] < limit_) ||
        !incumbents_.count().holds(path_.size() + 1)) {
      return;
    }
    remainders_.push_back(left);
    completions_.push_back({chosen_.size(), chosen_.size() + path_.size(), spent});
    chosen_.insert(chosen_.end(), path_.begin(), path_.end());
  }

  /// Returns whether there is work left.
  bool keep_up() {
    if (completions_.size() >= kMostCompletions || scanned_ >= kMostScanned) answer();
    return context_.work_seconds() <= deadline_;
  }

  void answer() {
    const std::vector<double> values = pricer_.values(remainders_);
    for (std::size_t i = 0; i < values.size(); ++i) {
      const Completion& completion = completions_[i];
      const double loss = loss_of(prices_.of(remainders_[i]), values[i]);
      if (values[i] == kForbidden || !(completion.spent + loss < limit_)) continue;
      Solution partition{{{remainders_[i], values[i]}}};
      for (std::size_t k = completion.begin; k < completion.end; ++k) {
        partition.parts.push_back({chosen_[k], survivors_.look_up.find(chosen_[k])->value});
      }
      incumbents_.offer(std::move(partition));
      limit_ = std::min(limit_, priced_.gauge.limit(incumbents_));
    }
    remainders_.clear();
    completions_.clear();
    chosen_.clear();
    context_.spend({kSecondsPerScanned * static_cast<double>(std::exchange(scanned_, 0))});
  }

  const PricedColumns& priced_;
  const BySize<double>& cutoffs_;
  const Survivors& survivors_;
  Pricer& pricer_;
  Context& context_;
  Incumbents& incumbents_;
  PriceTable prices_;
  /// For the options that fit at each node of the path.
  std::size_t room_;
  Buffer<Survivor> arena_;
  double limit_;
  double deadline_;
  /// What so many agents lose at least after so many coalitions, if one of their coalitions is no
  /// survivor.
  std::vector<BySize<double>> least_;
  std::vector<Mask> path_;
  std::vector<Mask> remainders_;
  std::vector<Completion> completions_;
  std::vector<Mask> chosen_;
  std::size_t scanned_ = 0;
};

}  // namespace

bool search_remainders(const PricedColumns& priced, const Selection& selection,
                       const Survivors& survivors, double limit, double seconds, Pricer& pricer,
                       Context& context, Incumbents& incumbents) {
  return RemainderSearch(priced, selection, survivors, limit, seconds, pricer, context, incumbents)
      .run();
}

}  // namespace coalix::detail
