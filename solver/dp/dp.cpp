#include "dp/dp.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "dp/opening.hpp"
#include "dp/ranking.hpp"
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
std::optional<std::string> shortage(const Backend& backend, const DpJob& job,
                                    std::string_view purpose) {
  const double needed = job.bytes<Score>();
  if (needed < 0x1p20) return std::nullopt;  // asking would take longer than solving
  const double free = backend.free_bytes();
  if (needed <= free) return std::nullopt;
  return fmt::format("{} needs {} for {} agents, but {} has {} free", purpose, format_bytes(needed),
                     job.agents, backend.memory_name(), format_bytes(free));
}

/// One round reads half of the values to fill the table, and the other half to walk back.
double round_steps(const Backend& backend, const DpJob& job) {
  return job.steps() + backend.costs().of({0, first_agents(job.agents)});
}

/// Returns whether the findings are final.
bool solve_in_integers(Backend& backend, const DpJob& job, const Opening& opening, Monitor& monitor,
                       Findings& findings) {
  const double total_price = opening.ceiling.of(first_agents(job.agents));
  double last_unit = kInfinity;
  for (int round = 0; round < kMaxIntegerRounds; ++round) {
    const std::optional<Sum> last = findings.to_beat();
    const double floor =
        last ? last->rounded() : std::min(opening.lowest, opening.lowest * job.agents);
    if (floor < -kLargestValue) return false;
    const Quantiser quantiser(opening.ceiling,
                              total_price - floor + job.agents * exact_grid(opening.ceiling));
    if (quantiser.unit() * kWorthwhileRefinement > last_unit) return false;
    last_unit = quantiser.unit();

    if (round > 0) monitor.plan(round_steps(backend, job));
    const SubsetTable table(backend.dp_kernels(quantiser), backend.costs(), job, monitor);
    const bool proved = findings.top > 1
                            ? offer_ranked(table, quantiser, backend, job.agents, monitor, findings)
                            : walk_back(table, quantiser, backend, job.agents, monitor, findings);
    if (proved || opening.is_settled(findings, job.agents)) return true;
  }
  return false;
}

void solve_in_doubles(Backend& backend, const DpJob& job, const Opening& opening, Monitor& monitor,
                      Findings& findings) {
  if (const auto why = shortage<double>(backend, job, "settling near-ties in double precision")) {
    throw OutOfMemory(*why);
  }
  monitor.plan(round_steps(backend, job));
  const Verbatim scoring{.scale = opening.lowest < -kLargestValue ? 1.0 / 64 : 1.0};
  const SubsetTable table(backend.dp_kernels(scoring), backend.costs(), job, monitor);
  offer_ranked(table, backend, job.agents, monitor, findings);
  if (!findings.best && findings.overflowed) throw SumOverflow();
}

}  // namespace

std::optional<std::string> dp_shortage(const Backend& backend, const DpJob& job) {
  return shortage<std::int32_t>(backend, job, "the dynamic program");
}

void solve_by_dp(Backend& surveyor, Backend& worker, const DpJob& job, Monitor& monitor,
                 Findings& findings) {
  if (job.agents == 0) {
    findings.offer({});
    return;
  }
  monitor.plan(round_steps(worker, job));
  monitor.be_patient(true);
  const Opening opening = open_game(surveyor, job.agents, monitor, findings);
  monitor.be_patient(false);
  if (opening.lowest == kInfinity) return;
  if ((job.layout != nullptr || !opening.is_settled(findings, job.agents)) &&
      !solve_in_integers(worker, job, opening, monitor, findings)) {
    solve_in_doubles(worker, job, opening, monitor, findings);
  }
}

}  // namespace coalix::detail
