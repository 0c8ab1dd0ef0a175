#include "lp/program.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

#include "lp/quiet_highs.hpp"

namespace coalix::detail {
namespace {

/// Sifting starts with so many columns for each constraint, and adds so many at a time.
constexpr std::size_t kFirstColumns = 8;
constexpr std::size_t kMoreColumns = 2;
constexpr std::size_t kFewColumns = 500;

/// A reduced cost above minus this is HiGHS's own rounding.
constexpr double kDualTolerance = 1e-7;

/// HiGHS takes about a tenth of a second to add so many.
constexpr std::size_t kColumnsPerCall = 1 << 17;

constexpr int kTrialNodes = 50;

/// In a smaller MIP, presolve finds little that prices have not, and costs more than it saves.
constexpr std::size_t kLeastConstraintsToPresolve = 500;

/// HiGHS with a program's constraints, and some of its columns.
class Solver {
 public:
  explicit Solver(const Program& program) : program_(program) {
    const std::vector<double>& demands = program.demands();
    highs_->addRows(static_cast<HighsInt>(demands.size()), demands.data(), demands.data(), 0,
                    nullptr, nullptr, nullptr);
  }

  const QuietHighs& operator->() const { return highs_; }

  void add(std::span<const std::size_t> columns) {
    std::vector<HighsInt> starts;
    std::vector<HighsInt> constraints;
    std::vector<double> entries;
    std::vector<double> costs;
    std::vector<double> most;
    for (const std::size_t j : columns) {
      const Program::Column& column = program_.columns()[j];
      starts.push_back(static_cast<HighsInt>(constraints.size()));
      std::ranges::copy(program_.constraints_of(j), std::back_inserter(constraints));
      entries.resize(constraints.size(), column.entry);
      costs.push_back(column.cost);
      most.push_back(column.most);
    }
    const std::vector<double> least(columns.size(), 0);
    highs_->addCols(static_cast<HighsInt>(columns.size()), costs.data(), least.data(), most.data(),
                    static_cast<HighsInt>(entries.size()), starts.data(), constraints.data(),
                    entries.data());
  }

  /// After Stopped, only `so_far` may be used.
  Verdict run(Context& context) {
    switch (highs_.run([&] { context.poll(); })) {
      case HighsModelStatus::kOptimal: return Verdict::solved;
      case HighsModelStatus::kUnboundedOrInfeasible:  // our costs have a floor
      case HighsModelStatus::kInfeasible: return Verdict::infeasible;
      default: return Verdict::unfinished;
    }
  }

  [[nodiscard]] MipSolution so_far() const {
    QuietHighs::News news = highs_.so_far();
    return {Verdict::unfinished, std::move(news.incumbent), news.bound};
  }

 private:
  const Program& program_;
  QuietHighs highs_;
};

/// The columns that HiGHS has not seen, and those that it has.
class Sifter {
 public:
  explicit Sifter(const Program& program) : program_(program), seen_(program.columns().size()) {}

  /// Admits up to `count` more, whose reduced costs are the lowest and below `limit`. Seeds come
  /// first, and are free.
  std::span<const std::size_t> admit(std::size_t count, std::span<const double> duals,
                                     double limit) {
    std::vector<std::pair<double, std::size_t>> waiting;
    const std::size_t before = admitted_.size();
    for (std::size_t j = 0; j < seen_.size(); ++j) {
      if (seen_[j]) continue;
      const Program::Column& column = program_.columns()[j];
      double cost = column.cost;
      for (const int i : program_.constraints_of(j)) cost -= column.entry * duals[i];
      if (column.seed) {
        admitted_.push_back(j);
      } else if (cost < limit) {
        waiting.emplace_back(cost, j);
      }
    }
    count = std::min(count, waiting.size());
    std::ranges::partial_sort(waiting, waiting.begin() + static_cast<std::ptrdiff_t>(count));
    for (std::size_t i = 0; i < count; ++i) admitted_.push_back(waiting[i].second);
    const auto fresh = std::span(admitted_).subspan(before);
    for (const std::size_t j : fresh) seen_[j] = true;
    return fresh;
  }

  [[nodiscard]] const std::vector<std::size_t>& admitted() const { return admitted_; }

 private:
  const Program& program_;
  std::vector<bool> seen_;
  std::vector<std::size_t> admitted_;
};

/// Empty if presolve was on, and HiGHS found the program infeasible or failed.
std::optional<MipSolution> run_mip(const Program& program, const MipRequest& request, bool presolve,
                                   Context& context) {
  Solver solver(program);
  solver->setOptionValue("mip_rel_gap", 0.0);
  solver->setOptionValue("mip_abs_gap", 0.0);
  if (presolve) solver->setOptionValue("presolve", "on");
  if (request.trial) solver->setOptionValue("mip_max_nodes", kTrialNodes);
  // Some of its phases watch the clock but take no interrupt. The context must be first to stop.
  solver->setOptionValue("time_limit", std::max(0.0, context.seconds_to_limit()) + 0.05);

  std::vector<std::size_t> columns(program.columns().size());
  std::iota(columns.begin(), columns.end(), 0);
  solver.add(columns);
  const std::vector whole(columns.size(), HighsVarType::kInteger);
  solver->changeColsIntegrality(0, static_cast<HighsInt>(columns.size()) - 1, whole.data());
  for (const Cut& cut : request.cuts) {
    const std::vector<HighsInt> indices(cut.columns.begin(), cut.columns.end());
    const std::vector<double> ones(indices.size(), 1);
    solver->addRow(cut.least, cut.most, static_cast<HighsInt>(ones.size()), indices.data(),
                   ones.data());
  }
  if (!request.start.empty()) {
    HighsSolution start;
    start.col_value = request.start;
    solver->setSolution(start);
  }

  MipSolution solution;
  try {
    solution.verdict = solver.run(context);
  } catch (const Stopped&) {
    return solver.so_far();
  }
  const HighsModelStatus status = solver->getModelStatus();
  const bool limited =
      status == HighsModelStatus::kTimeLimit || status == HighsModelStatus::kSolutionLimit;
  if (presolve && solution.verdict != Verdict::solved && !limited) return std::nullopt;
  const HighsInfo& info = solver->getInfo();
  if (info.primal_solution_status == kSolutionStatusFeasible) {
    solution.amounts = solver->getSolution().col_value;
  }
  if (info.valid && info.mip_node_count >= 0) solution.least_cost = info.mip_dual_bound;
  return solution;
}

}  // namespace

LpSolution solve_lp(const Program& program, Context& context) {
  const std::size_t constraints = program.demands().size();
  const std::vector<double> no_duals(constraints, 0);
  Solver solver(program);
  solver->setOptionValue("solver", "simplex");
  Sifter sifter(program);
  Verdict verdict = Verdict::infeasible;
  for (auto fresh = sifter.admit(kFewColumns + kFirstColumns * constraints, no_duals, kInfinity);
       !fresh.empty();) {
    for (std::size_t first = 0; first < fresh.size(); first += kColumnsPerCall) {
      context.poll();
      solver.add(fresh.subspan(first, std::min(kColumnsPerCall, fresh.size() - first)));
    }
    // New columns leave a solution feasible, which suits the primal method.
    solver->setOptionValue("simplex_strategy", verdict == Verdict::solved ? kSimplexStrategyPrimal
                                                                          : kSimplexStrategyDual);
    verdict = solver.run(context);
    context.poll();
    if (verdict == Verdict::unfinished) break;
    fresh = verdict == Verdict::solved
                ? sifter.admit(kFewColumns + kMoreColumns * constraints,
                               solver->getSolution().row_dual, -kDualTolerance)
                : sifter.admit(3 * sifter.admitted().size(), no_duals, kInfinity);
  }
  if (verdict != Verdict::solved) return {verdict};

  const HighsSolution& found = solver->getSolution();
  LpSolution solution{verdict, std::vector<double>(program.columns().size()), found.row_dual};
  for (std::size_t i = 0; const std::size_t j : sifter.admitted()) {
    solution.amounts[j] = std::max(0.0, found.col_value[i++]);
  }
  return solution;
}

MipSolution solve_mip(const Program& program, const MipRequest& request, Context& context) {
  if (program.columns().empty()) return {Verdict::infeasible};
  std::optional<MipSolution> solution;
  if (program.demands().size() >= kLeastConstraintsToPresolve) {
    solution = run_mip(program, request, true, context);
  }
  if (!solution) solution = run_mip(program, request, false, context);
  return std::move(solution).value_or(MipSolution{});
}

}  // namespace coalix::detail
