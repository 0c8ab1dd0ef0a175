#include "plan/valuations.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "plan/costs.hpp"

namespace coalix::detail {
namespace {

/// Pricing makes about so many passes over each table.
constexpr double kPasses = 8;
constexpr double kSecondsPerTable = 2e-4;

Work pass_cost(std::span<const Source* const> tables, Device device, double overhead = 0) {
  return (pass_costs(*tables.front(), device).first + Work{overhead}) *
         static_cast<double>(tables.size());
}

}  // namespace

ValuationPlan::ValuationPlan(std::span<const Source* const> tables,
                             const std::vector<double>& reserves, bool absences, Planner& planner)
    : planner_(planner),
      has_absences_(absences),
      device_(planner.choose(tables.front()->home(),
                             kPasses * planner.seconds(pass_cost(tables, Device::cpu)),
                             kPasses * planner.seconds(pass_cost(tables, Device::gpu)))),
      pricer_(
          tables, reserves, [this](const Source& table) { return planner_.open(table, device_); },
          pass_cost(tables, device_, kSecondsPerTable), planner.context) {}

void ValuationPlan::solve(ValuationProblem& problem, bool is_plain) {
  if (top_ == 0) top_ = problem.incumbents.top();
  // The pool and the DP's tables serve later variants, so their entries stay.
  Checkpoint& checkpoint = planner_.context.checkpoint;
  const std::string name =
      entry_name("solved", problem.valuations.idle, problem.absent, problem.incumbents.top());
  if (std::optional<Reader> saved = checkpoint.recall(name)) {
    problem.incumbents.take_in(*saved);
    (*saved)(problem.duals, planner_.record);
    // The bundles that those prices brought are not in this pool.
    std::ranges::fill(problem.duals.cutoffs, -kInfinity);
    return;
  }
  prove(problem, has_absences_ && is_plain);
  checkpoint.keep(name, [&](Writer& writer) {
    problem.incumbents.write(writer);
    writer(problem.duals, planner_.record);
  });
}

Digest ValuationPlan::sought(const ValuationProblem& problem, bool is_shared) const {
  return is_shared ? top_ : digest_of(problem.incumbents.top(), problem.absent);
}

void ValuationPlan::prove(ValuationProblem& problem, bool is_shared) {
  const DpDemand demand(problem.valuations.goods(), problem.valuations.bidders(), is_shared);
  gave_up_ =
      gave_up_ || (planner_.wishes.method != Method::prune &&
                   BidderDp::is_begun(problem.valuations, is_shared, sought(problem, is_shared),
                                      planner_.context.checkpoint));
  if (try_pruning(problem, demand)) return;
  try {
    run_dp(problem, demand, is_shared);
  } catch (const OutOfMemory& shortage) {
    if (planner_.wishes.method != Method::dp) throw;
    throw OutOfMemory(fmt::format("{}; the method and device auto can go on", shortage.what()));
  }
}

bool ValuationPlan::try_pruning(ValuationProblem& problem, const DpDemand& demand) {
  const Method method = planner_.wishes.method;
  if (method == Method::dp || gave_up_) return false;
  if (method == Method::prune) {
    allowance_ = kInfinity;
  } else if (!problem.absent) {
    allowance_ +=
        kTablePruningShare * planner_.seconds(problem.valuations.tables.front()->home(), demand);
  }
  planner_.note(Method::prune, device_);
  try {
    const Budget budget(planner_.context, [this](const Work& work) {
      return planner_.pruning_seconds(spent_ + work) <= allowance_;
    });
    pricer_.prune(problem);
    spent_ = spent_ + budget.spent();
    // What has proved the allocation is likely to serve for the payments too.
    if (!std::exchange(has_pruned_, true)) allowance_ *= 2;
    return true;
  } catch (const OverBudget&) {
    gave_up_ = true;
  } catch (const OutOfMemory&) {
    if (method == Method::prune) throw;
    gave_up_ = true;
  }
  planner_.context.start_over();
  return false;
}

void ValuationPlan::run_dp(ValuationProblem& problem, const DpDemand& demand, bool is_shared) {
  if (!is_shared || !dp_) {
    const ValuationProblem everyone{problem.valuations, std::nullopt, Incumbents(1, 1), {}};
    const AuctionDuals duals = everyone.auction_duals(problem.duals);
    // An absence loses no more than selling nothing does.
    const Sum unsold = problem.valuations.solution_of({}, problem.absent).value();
    const double gap = std::max(is_shared ? (duals.total() - unsold).rounded() : 0, problem.gap());
    dp_.emplace(problem.valuations, duals, gap, is_shared, sought(problem, is_shared),
                planner_.opener_for(demand), planner_.context);
  }
  if (problem.gap() > 0) dp_->improve(problem.absent, problem.incumbents);
  if (!is_shared) dp_.reset();
}

}  // namespace coalix::detail
