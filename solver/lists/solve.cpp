// Filter, split, solve each component, and put the answers together.
#include "lists/solve.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <coalix/error.hpp>
#include <numeric>
#include <utility>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "lists/dispatch.hpp"
#include "lists/filter.hpp"
#include "lists/mip.hpp"
#include "lists/ranking.hpp"
#include "plan/choose.hpp"
#include "plan/plan.hpp"
#include "plan/report.hpp"

namespace coalix::detail {
namespace {

/// The DP takes milliseconds for so many agents, whatever the list.
constexpr int kFewAgents = 22;

/// And seconds for so many, under any limit on the number of coalitions.
constexpr int kFewAgentsForCounts = 26;

bool limits_count(const Options& options) {
  return options.min_coalitions || options.max_coalitions;
}

/// Whether overlapping coalitions lead from any agent to any other.
bool links_everyone(int agents, std::span<const Mask> coalitions) {
  std::vector<Mask> groups;
  for (Mask joined : coalitions) {
    std::erase_if(groups, [&](Mask group) {
      const bool meets = (group & joined) != 0;
      if (meets) joined |= group;
      return meets;
    });
    if (joined == first_agents(agents)) return true;
    if (joined != 0) groups.push_back(joined);
  }
  return false;
}

bool gains_as_list(const Source& source, const Options& options) {
  if (source.wide_list() != nullptr) return true;
  const std::vector<Mask>* listed = source.listed();
  if (listed == nullptr || source.agents() <= kFewAgents) return false;
  // Components that a count ties together need HiGHS.
  if (limits_count(options) &&
      (source.agents() <= kFewAgentsForCounts || !Dispatch::is_free(options))) {
    return false;
  }
  if (!links_everyone(source.agents(), *listed)) return true;
  std::size_t members = 0;
  for (const Mask coalition : *listed) members += size_of(coalition);
  return Dispatch::is_free(options) && may_favour_mip(source.agents(), listed->size(), members);
}

/// One row for each listed coalition, with its value to maximise.
Rows rows_of(const Source& source, Sense sense) {
  if (const WideList* wide = source.wide_list()) return wide->best_rows(sense);
  const std::vector<Mask>& listed = *source.listed();
  std::vector<double> values(listed.size());
  source.gather(listed, sense, values.data());
  Rows rows;
  for (std::size_t j = 0; j < listed.size(); ++j) {
    rows.add(members_of(listed[j]), values[j], source.line(listed[j], sense).value_or(0));
  }
  return rows;
}

void check_values(const Game& game, const Rows& rows, Sense sense) {
  for (const Row row : rows.all()) {
    if (row.value <= kLargestValue) continue;
    throw InputError(
        describe_invalid(format_members(row.members, game), row.line, sense, row.value));
  }
}

class ListSolve {
 public:
  ListSolve(const Game& game, const Options& options)
      : game_(game),
        options_(options),
        room_(alternatives_within(kMostListed, game.agents())),
        sense_(sense_of(options)),
        top_(std::min<std::size_t>(options.top.value_or(1), room_ + 1)),
        count_{std::max(options.min_coalitions.value_or(1), 1),
               std::min(options.max_coalitions.value_or(game.agents()), game.agents())},
        context_(options),
        dispatch_(options, top_, context_, result_) {}

  Result run() {
    try {
      within_limits(result_, "optimum was proved", without_gpu({}), [&] {
        prepare();
        optimise();
        result_.status = Status::optimal;
        context_.finish();
      });
    } catch (const Refusal& refusal) {
      result_.status = refusal.status;
      result_.message = refusal.what();
    }
    if (result_.status == Status::time_limit || result_.status == Status::interrupted) {
      top_ = std::min(top_, alternatives_within(kQuicklyListed, game_.agents()));
      if (is_listing_) result_.message = describe_stop(result_.status, "runners-up were listed");
      if (best_.empty()) salvage();
      if (std::cmp_greater(game_.agents(), kQuicklyListed)) result_.prices.clear();
    } else if (result_.status == Status::memory_limit) {
      top_ = is_listing_ && best_.size() > room_ ? room_ : 1;
    }
    best_.resize(std::min(best_.size(), top_));
    report();
    result_.seconds.solve = context_.seconds();
    return std::move(result_);
  }

 private:
  /// No bound is known before it ends. So it is patient, if that leaves time to write the answer.
  void prepare() {
    context_.be_patient(std::cmp_less(game_.agents(), kQuicklyListed));
    rows_ = rows_of(GameAccess::source(game_), sense_);
    check_values(game_, rows_, sense_);
    context_.poll();
    allowed_ = allowed_rows(game_.agents(), rows_, options_);
    if (const auto reason = describe_stranded(game_, rows_, allowed_, options_)) {
      throw Refusal(Status::infeasible, *reason);
    }
    context_.poll();
    std::vector<Component> components = split(game_.agents(), allowed_);
    context_.poll();
    components_ = std::move(components);
    standings_.resize(components_.size());
    context_.be_patient(false);
  }

  /// Leaves the best partitions in `best_`, or throws.
  void optimise() {
    if (const Component* stuck = dispatch_.run(components_, standings_)) {
      throw Refusal(Status::infeasible,
                    fmt::format("no partition of the {} whom the list links to {} uses only "
                                "allowed coalitions",
                                format_count(stuck->agents.size(), "agent"),
                                quote(game_.names()[stuck->agents.front()])));
    }
    collect_prices();
    if (!combine()) optimise_with_count();
    if (best_.empty()) throw InputError(describe_overflow(sense_));
    if (best_.size() > room_) throw OutOfMemory(describe_no_room(room_, "partitions"));
  }

  /// A limit on the count ties the components together, so they become one.
  void optimise_with_count() {
    dispatch_.require_mip(
        fmt::format("the limit on the number of coalitions links all {} agents", game_.agents()));
    result_.method = Method::mip;
    result_.device = Device::cpu;
    result_.layout.clear();
    best_.clear();
    is_listing_ = false;
    components_.assign(1, {std::vector<int>(game_.agents()), allowed_});
    std::iota(components_[0].agents.begin(), components_[0].agents.end(), 0);
    standings_.assign(1, {});
    context_.start_over();
    if (count_.least <= count_.most) {
      solve_by_mip(components_[0], top_, count_, context_, standings_[0]);
    }
    if (standings_[0].best.empty()) {
      throw Refusal(Status::infeasible,
                    fmt::format("no partition into allowed coalitions has {}", describe_count()));
    }
    combine();
  }

  [[nodiscard]] std::string describe_count() const {
    if (!options_.min_coalitions) return fmt::format("{} or fewer of them", count_.most);
    if (!options_.max_coalitions) return fmt::format("{} or more of them", count_.least);
    return fmt::format("at least {} and at most {} of them", count_.least,
                       *options_.max_coalitions);
  }

  /// Makes what it can of the standings after a stop.
  void salvage() {
    if (components_.empty()) return;
    for (std::size_t i = 0; i < components_.size(); ++i) estimate(components_[i], standings_[i]);
    if (result_.prices.empty()) collect_prices();
    combine();
  }

  void collect_prices() {
    if (std::ranges::any_of(standings_, [](const Standing& x) { return x.prices.empty(); })) return;
    result_.prices.resize(game_.agents());
    for (std::size_t c = 0; c < components_.size(); ++c) {
      for (std::size_t i = 0; const int agent : components_[c].agents) {
        result_.prices[agent] = as_given(standings_[c].prices[i++]);
      }
    }
  }

  /// Joins the standings into a bound and the best partitions. Returns false if it had to leave
  /// one out for its number of coalitions, and others may be missing.
  bool combine() {
    Sum bound;
    for (const Standing& standing : standings_) {
      bound += standing.bound;
      // A bound that is a partition's value has been rounded.
      if (!standing.best.empty()) bound += std::max(0.0, standing.best[0].value.remainder());
    }
    bound_ =
        std::min(bound_, bound.remainder() > 0 ? next_above(bound.rounded()) : bound.rounded());
    bool complete = true;
    const auto combinations = best_combinations(standings_, top_);
    const std::size_t quick = alternatives_within(kQuicklyListed, game_.agents());
    for (std::size_t count = 0; const auto& ranks : combinations) {
      if (++count > quick) {
        is_listing_ = complete;
        context_.poll();
      }
      Alternative partition = partition_at(ranks);
      if (!count_.holds(partition.coalitions.size())) {
        complete = false;
      } else if (std::isfinite(partition.value)) {
        best_.push_back(std::move(partition));
      }
    }
    return complete || (combinations.size() < top_ && !best_.empty());
  }

  [[nodiscard]] Alternative partition_at(std::span<const std::size_t> ranks) const {
    Alternative partition;
    for (std::size_t c = 0; c < components_.size(); ++c) {
      for (const std::size_t j : standings_[c].best[ranks[c]].rows) {
        const Row row = components_[c].rows[j];
        Coalition coalition{{row.members.begin(), row.members.end()}, row.value, row.line};
        for (int& member : coalition.members) member = components_[c].agents[member];
        partition.coalitions.push_back(std::move(coalition));
      }
    }
    std::ranges::sort(partition.coalitions, {},
                      [](const Coalition& x) { return x.members.front(); });
    partition.value = total_of(partition.coalitions);
    return partition;
  }

  /// Turns values to maximise back into the user's.
  void report() {
    if (result_.status == Status::infeasible) {
      result_.prices.clear();
      return;
    }
    if (!best_.empty()) {
      const bool proved = result_.status == Status::optimal || is_listing_;
      bound_ = proved ? best_.front().value : std::max(bound_, best_.front().value);
    }
    if (std::isfinite(bound_)) result_.bound = as_given(bound_);
    if (best_.empty()) return;
    for (Alternative& partition : best_) {
      partition.value = as_given(partition.value);
      for (Coalition& coalition : partition.coalitions) coalition.value = as_given(coalition.value);
    }
    result_.value = best_.front().value;
    result_.coalitions = best_.front().coalitions;
    if (options_.top) result_.alternatives = std::move(best_);
  }

  [[nodiscard]] double as_given(double value) const { return detail::as_given(value, sense_); }

  const Game& game_;
  const Options& options_;
  /// For alternatives. One more is looked for, to know whether any are left out.
  std::size_t room_;
  Sense sense_;
  std::size_t top_;
  CountRange count_;
  Context context_;
  Result result_;
  Dispatch dispatch_;
  /// Before and after the rules.
  Rows rows_;
  Rows allowed_;
  std::vector<Component> components_;
  std::vector<Standing> standings_;
  std::vector<Alternative> best_;
  double bound_ = kInfinity;
  /// Whether the optimum is proved, and only many runners-up remain to be written out.
  bool is_listing_ = false;
};

}  // namespace

std::optional<Result> solve_list(const Game& game, const Options& options) {
  const Source& source = GameAccess::source(game);
  if (!gains_as_list(source, options)) return std::nullopt;
  validate(source, {source.agents(), options.layout ? &code_of(*options.layout) : nullptr},
           options);
  choose_threads(options.threads);  // which checks them
  return ListSolve(game, options).run();
}

}  // namespace coalix::detail
