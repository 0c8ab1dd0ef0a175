#include "dp/dp.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "dp/opening.hpp"
#include "dp/subset_table.hpp"
#include "dp/walk.hpp"
#include "model/text.hpp"

namespace coalix::detail {
namespace {

/// A second round in integers must promise units this much finer than the first's. That happens
/// when the first partition held a penalty. Otherwise doubles are the safer bet.
constexpr double kWorthwhileRefinement = 1024;
constexpr int kMaxIntegerRounds = 2;

template <class Score>
void require_memory(const Backend& backend, int agents, std::string_view purpose) {
  const double needed = dp_bytes<Score>(agents);
  if (needed < 0x1p20) return;  // asking would take longer than solving
  const double free = backend.free_bytes();
  if (needed > free) {
    throw OutOfMemory(fmt::format("{} needs {} for {} agents, but {} has {} free", purpose,
                                  format_bytes(needed), agents, backend.memory_name(),
                                  format_bytes(free)));
  }
}

/// One round reads half of the values to fill the table, and the other half to walk back.
double round_steps(const Backend& backend, int agents) {
  return dp_steps(agents) + backend.costs().of({0, first_agents(agents)});
}

/// Returns whether the findings are final.
bool solve_in_integers(Backend& backend, int agents, const Opening& opening, Monitor& monitor,
                       Findings& findings) {
  const double total_price = opening.ceiling.of(first_agents(agents));
  double last_unit = kInfinity;
  for (int round = 0; round < kMaxIntegerRounds; ++round) {
    const double floor = findings.best ? findings.best->value().rounded()
                                       : std::min(opening.lowest, opening.lowest * agents);
    if (floor < -kLargestValue) return false;
    const Quantiser quantiser(opening.ceiling,
                              total_price - floor + agents * exact_grid(opening.ceiling));
    if (quantiser.unit() * kWorthwhileRefinement > last_unit) return false;
    last_unit = quantiser.unit();

    if (round > 0) monitor.plan(round_steps(backend, agents));
    const SubsetTable table(backend.dp_kernels(quantiser), backend.costs(), agents, monitor);
    WalkOutcome outcome = walk_back(table, quantiser, backend, agents, monitor);
    if (outcome.partition) findings.offer(*std::move(outcome.partition));
    findings.bound = std::min(findings.bound, outcome.bound);
    if (outcome.proved || opening.is_settled(findings, agents)) return true;
  }
  return false;
}

void solve_in_doubles(Backend& backend, int agents, const Opening& opening, Monitor& monitor,
                      Findings& findings) {
  require_memory<double>(backend, agents, "settling near-ties in double precision");
  monitor.plan(round_steps(backend, agents));
  const Verbatim scoring{.scale = opening.lowest < -kLargestValue ? 1.0 / 64 : 1.0};
  const SubsetTable table(backend.dp_kernels(scoring), backend.costs(), agents, monitor);
  if (auto partition = trace_back(table, backend, agents, monitor)) {
    findings.offer(*std::move(partition));
    if (!findings.best) throw SumOverflow();
  }
}

}  // namespace

void require_dp_memory(const Backend& backend, int agents) {
  require_memory<std::int32_t>(backend, agents, "the dynamic program");
}

void solve_by_dp(Backend& surveyor, Backend& worker, int agents, Monitor& monitor,
                 Findings& findings) {
  if (agents == 0) {
    findings.offer({});
    return;
  }
  monitor.plan(round_steps(worker, agents));
  const Opening opening = open_game(surveyor, agents, monitor, findings);
  if (opening.lowest == kInfinity) return;
  if (!opening.is_settled(findings, agents) &&
      !solve_in_integers(worker, agents, opening, monitor, findings)) {
    solve_in_doubles(worker, agents, opening, monitor, findings);
  }
}

}  // namespace coalix::detail
