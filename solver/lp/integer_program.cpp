#include "lp/integer_program.hpp"

#include <algorithm>
#include <optional>

#include "lp/quiet_highs.hpp"

namespace coalix::detail {
namespace {

constexpr int kTrialNodes = 50;

/// In a smaller MIP, presolve finds little that prices have not, and costs more than it saves.
constexpr std::size_t kLeastConstraintsToPresolve = 500;

/// Empty if presolve was on, and HiGHS found the program infeasible or failed.
std::optional<MipSolution> run_mip(const LinearProgram& program, const MipRequest& request,
                                   bool presolve, Context& context) {
  QuietHighs highs(program.constraints());
  highs->setOptionValue("mip_rel_gap", 0.0);
  highs->setOptionValue("mip_abs_gap", 0.0);
  if (presolve) highs->setOptionValue("presolve", "on");
  if (request.has_knapsacks) highs->setOptionValue("mip_allow_cut_separation_at_nodes", false);
  if (request.trial) highs->setOptionValue("mip_max_nodes", kTrialNodes);
  // Some of its phases watch the clock but take no interrupt. The context must be first to stop.
  highs->setOptionValue("time_limit", std::max(0.0, context.seconds_to_limit()) + 0.05);

  highs.add(program);
  const std::vector whole(program.size(), HighsVarType::kInteger);
  highs->changeColsIntegrality(0, static_cast<HighsInt>(whole.size()) - 1, whole.data());
  for (const Cut& cut : request.cuts) {
    const std::vector<HighsInt> indices(cut.variables.begin(), cut.variables.end());
    const std::vector<double> ones(indices.size(), 1);
    highs->addRow(cut.least, cut.most, static_cast<HighsInt>(ones.size()), indices.data(),
                  ones.data());
  }
  if (!request.start.empty()) {
    HighsSolution start;
    start.col_value = request.start;
    highs->setSolution(start);
  }

  MipSolution solution{highs.run(context, request.listener)};
  const HighsModelStatus status = highs->getModelStatus();
  const bool limited =
      status == HighsModelStatus::kTimeLimit || status == HighsModelStatus::kSolutionLimit;
  if (presolve && solution.status != LpStatus::solved && !limited) return std::nullopt;
  const HighsInfo& info = highs->getInfo();
  if (info.primal_solution_status == kSolutionStatusFeasible) {
    solution.amounts = highs->getSolution().col_value;
  }
  if (info.valid && info.mip_node_count >= 0) solution.least_cost = info.mip_dual_bound;
  return solution;
}

}  // namespace

MipSolution solve_mip(const LinearProgram& program, const MipRequest& request, Context& context) {
  if (program.size() == 0) return {LpStatus::infeasible};
  std::optional<MipSolution> solution;
  if (request.has_knapsacks || program.constraints().size() >= kLeastConstraintsToPresolve) {
    solution = run_mip(program, request, true, context);
  }
  if (!solution) solution = run_mip(program, request, false, context);
  return std::move(solution).value_or(MipSolution{});
}

}  // namespace coalix::detail
