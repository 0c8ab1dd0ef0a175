#include "api/list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/scope/scope_exit.hpp>
#include <coalix/error.hpp>

#include "api/list_rules.hpp"
#include "api/listing.hpp"
#include "api/report.hpp"
#include "api/start.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "device/ruled_view.hpp"
#include "plan/layouts.hpp"
#include "plan/sets.hpp"

namespace coalix::detail {
namespace {

class ListSolve {
 public:
  ListSolve(const Game& game, const Options& options, Planner& planner)
      : game_(game),
        source_(GameAccess::source(game)),
        options_(options),
        planner_(planner),
        sense_(sense_of(options)),
        count_{std::max(options.min_coalitions.value_or(1), 1),
               std::min(options.max_coalitions.value_or(game.agents()), game.agents())} {}

  Result run() && {
    within_limits(result_, "optimum was proved", without_gpu(planner_.wishes.layout), [&] {
      result_.message = find_optimum().value_or("");
      if (result_.message.empty()) result_.status = Status::optimal;
    });
    report_work(planner_, result_);
    if (result_.status == Status::infeasible) {
      result_.prices.clear();
      return std::move(result_);
    }
    if (result_.status == Status::time_limit || result_.status == Status::interrupted) {
      if (is_proved_) result_.message = describe_stop(result_.status, "runners-up were listed");
      if (std::cmp_greater(game_.agents(), kQuicklyListed)) result_.prices.clear();
    }
    // Whatever had an allowed count without the row for it is better than what a stop leaves.
    if (!is_proved_ && !earlier_.empty()) best_ = std::move(earlier_);
    if (!is_proved_ && start_) fall_back_on(partition_of(*start_));
    if (!best_.empty()) {
      const double value = sign_of(sense_) * best_.front().value;
      bound_ = is_proved_ ? value : std::max(bound_, value);
      result_.value = best_.front().value;
      result_.coalitions = best_.front().coalitions;
    }
    if (std::isfinite(bound_)) result_.bound = as_given(bound_, sense_);
    if (options_.top) result_.alternatives = std::move(best_);
    return std::move(result_);
  }

 private:
  /// Returns why there is no partition, if there is none. A limit on the count would tie the
  /// components together, so it becomes a row only if the answer without it breaks it.
  std::optional<std::string> find_optimum() {
    // No bound is known before this ends. So it is patient, if that leaves time to write the
    // answer.
    planner_.context.be_patient(std::cmp_less(game_.agents(), kQuicklyListed));
    listed_ = listed_columns(source_, options_, [this] {
      if (options_.start.empty()) planner_.context.poll();
    });
    for (const Column column : listed_.all()) {
      if (column.value <= kLargestValue) continue;
      throw InputError(describe_invalid(format_members(column.members, game_),
                                        line_of(column, source_, sense_), sense_, column.value));
    }
    if (!options_.start.empty()) start_ = start_of_list(game_, options_, listed_);
    planner_.context.poll();
    const SetProblem problem{std::vector<Row>(game_.agents()),
                             allowed_columns(game_.agents(), listed_, options_)};
    if (auto reason = describe_stranded(game_, listed_, problem.columns, options_)) return reason;
    if (const auto stuck = solve_uncounted(problem)) {
      return fmt::format(
          "no partition of the {} whom the list links to {} uses only allowed coalitions",
          format_count(stuck->size(), "agent"), quote(game_.names()[stuck->front()]));
    }
    if (!is_proved_ &&
        (count_.least > count_.most ||
         solve(with_count(problem), "the limit on the number of coalitions links"))) {
      return fmt::format("no partition into allowed coalitions has {}", describe_count());
    }
    if (best_.empty()) throw SumOverflow();
    return std::nullopt;
  }

  /// Until it ends, nobody knows whether the best has an allowed count. If it has not, its value is
  /// not shown, and its gap is no reason to stop.
  std::optional<std::vector<std::size_t>> solve_uncounted(const SetProblem& problem) try {
    const Watch watch(planner_.context, [&](const Standing& inner) {
      return count_.binds(game_.agents()) ? Standing{.bound = inner.bound} : inner;
    });
    return solve(problem, "the list links");
  } catch (const Stopped& stop) {
    if (stop.status != Status::gap_limit || is_best_allowed_) throw;
    best_.clear();
    return std::nullopt;
  }

  void fall_back_on(Alternative start) {
    if (!best_.empty() && sign_of(sense_) * (best_.front().value - start.value) >= 0) return;
    if (std::cmp_equal(best_.size(), options_.top.value_or(1))) best_.pop_back();
    best_.insert(best_.begin(), std::move(start));
  }

  [[nodiscard]] SetProblem with_count(const SetProblem& problem) const {
    SetProblem counted{problem.rows, {}};
    counted.rows.push_back({count_.least, count_.most});
    for (const Column column : problem.columns.all()) {
      std::vector<int> members(column.members.begin(), column.members.end());
      members.push_back(problem.size());
      counted.columns.add(members, column.value, column.id);
    }
    return counted;
  }

  /// Keeps the best partitions whose count is allowed. Returns the rows of a component that has
  /// none.
  std::optional<std::vector<std::size_t>> solve(const SetProblem& problem,
                                                std::string_view subject) {
    const std::size_t agents = game_.agents();
    const std::size_t top = options_.top.value_or(1);
    std::vector<std::uint64_t> start;
    if (start_) std::ranges::transform(start_->parts, std::back_inserter(start), &Part::id);
    planner_.context.poll();
    SetSolver solver(problem,
                     {.top = top,
                      .terms = 2,
                      .subject = subject,
                      .named_rows = agents,
                      .rows_noun = "agents",
                      .noun = "partitions",
                      .listed_size = agents,
                      .start = start},
                     planner_);
    planner_.context.poll();
    planner_.context.be_patient(false);
    earlier_ = std::exchange(best_, {});
    std::size_t seen = 0;
    const auto take = [&](const Solution& solution) {
      if (seen++ == 0 && problem.size() == game_.agents()) {
        for (const double price : solver.prices()) {
          result_.prices.push_back(as_given(price, sense_));
        }
      }
      if (count_.holds(solution.parts.size()) && std::isfinite(solution.value().rounded())) {
        best_.push_back(partition_of(solution));
      }
      if (seen == 1) is_best_allowed_ = !best_.empty();
      is_proved_ = solver.is_proved() && best_.size() == seen;
    };
    const boost::scope::scope_exit keep_bound([&] { bound_ = std::min(bound_, solver.bound()); });
    solver.run(take);
    const std::span<const std::size_t> stuck = solver.stuck_rows();
    if (!stuck.empty()) return std::vector(stuck.begin(), stuck.end());
    is_proved_ = is_proved_ || (seen < top && !best_.empty());
    return std::nullopt;
  }

  [[nodiscard]] Alternative partition_of(const Solution& solution) const {
    Alternative partition;
    for (const Part& part : solution.parts) {
      const Column column = listed_[part.id];
      partition.coalitions.push_back({{column.members.begin(), column.members.end()},
                                      as_given(column.value, sense_),
                                      line_of(column, source_, sense_)});
    }
    std::ranges::sort(partition.coalitions, {},
                      [](const Coalition& x) { return x.members.front(); });
    partition.value = total_of(partition.coalitions);
    return partition;
  }

  [[nodiscard]] std::string describe_count() const {
    if (!options_.min_coalitions) return fmt::format("{} or fewer of them", count_.most);
    if (!options_.max_coalitions) return fmt::format("{} or more of them", count_.least);
    return fmt::format("at least {} and at most {} of them", count_.least,
                       *options_.max_coalitions);
  }

  const Game& game_;
  const Source& source_;
  const Options& options_;
  Planner& planner_;
  Sense sense_;
  CountRange count_;
  Columns listed_;
  std::optional<Solution> start_;
  Result result_;
  std::vector<Alternative> best_;
  std::vector<Alternative> earlier_;
  double bound_ = kInfinity;
  /// Whether those are the best there are.
  bool is_proved_ = false;
  /// Whether the best that the last solve found has an allowed count.
  bool is_best_allowed_ = false;
};

}  // namespace

Result solve_list(const Game& game, const Options& options, Planner& planner) {
  return ListSolve(game, options, planner).run();
}

}  // namespace coalix::detail
