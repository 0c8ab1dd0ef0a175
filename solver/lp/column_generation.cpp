#include "lp/column_generation.hpp"

#include <algorithm>

#include "lp/quiet_highs.hpp"

namespace coalix::detail {
namespace {

/// HiGHS takes about a tenth of a second to add so many.
constexpr std::size_t kColumnsPerCall = 1 << 17;

constexpr double kSecondsPerRun = 4e-4;
constexpr double kSecondsPerPivot = 1.6e-5;

}  // namespace

class RestrictedMaster {
 public:
  RestrictedMaster(ColumnSource& source, const GenerationSettings& settings, Context& context)
      : source_(source),
        settings_(settings),
        context_(context),
        highs_(source.constraints()),
        seen_(source.size()) {
    highs_->setOptionValue("solver", "simplex");
    highs_->setOptionValue("simplex_scale_strategy", kSimplexScaleStrategyOff);
    highs_->setOptionValue("simplex_iteration_limit", settings.most_pivots);
    highs_->setOptionValue("primal_feasibility_tolerance", settings.primal_tolerance);
    admit(source.seeds());
    admit_cheapest(settings.first, settings.guess.empty() ? no_duals_ : settings.guess, kInfinity);
  }

  LpSolution generate() {
    LpSolution last;
    for (int round = 0; round < settings_.most_rounds; ++round) {
      LpSolution next = solve(settings_.starts_feasible || last.status == LpStatus::solved);
      context_.spend({settings_.seconds_per_pass});
      if (next.status == LpStatus::solved) {
        last = std::move(next);
        if (!admit_cheapest(settings_.per_round, last.duals, -settings_.dual_tolerance)) break;
      } else if (next.status == LpStatus::unfinished || last.status == LpStatus::solved) {
        break;
      } else if (!admit_cheapest(3 * size() + 1, no_duals_, kInfinity)) {
        return next;
      }
    }
    return last;
  }

  /// With the source, which has changed.
  void catch_up(const LinearProgram& program) {
    std::vector<double> costs;
    std::vector<double> most;
    for (const std::size_t j : joined_) {
      costs.push_back(program.variable(j).cost);
      most.push_back(program.variable(j).most);
    }
    const auto last = static_cast<HighsInt>(size()) - 1;
    highs_->changeColsCost(0, last, costs.data());
    highs_->changeColsBounds(0, last, std::vector<double>(size()).data(), most.data());
    highs_->setOptionValue("simplex_dual_edge_weight_strategy", kSimplexEdgeWeightStrategyDevex);
    seen_.resize(program.size());
    std::vector<std::size_t> seeds = program.seeds();
    std::erase_if(seeds, [&](std::size_t j) { return seen_[j]; });
    admit(seeds);
  }

 private:
  [[nodiscard]] std::size_t size() const { return joined_.size(); }

  /// Admits up to `count` of the variables whose reduced costs are lowest, and below `limit`.
  /// Returns whether any joined.
  bool admit_cheapest(std::size_t count, std::span<const double> duals, double limit) {
    if (count == 0) return false;
    ColumnSource::Ratings waiting = source_.rate(duals, limit);
    std::erase_if(waiting, [this](const auto& rating) { return seen_[rating.second]; });
    std::vector<std::size_t> cheapest(std::min(count, waiting.size()));
    std::ranges::partial_sort(waiting, waiting.begin() + std::ssize(cheapest));
    for (std::size_t k = 0; k < cheapest.size(); ++k) cheapest[k] = waiting[k].second;
    return admit(cheapest);
  }

  /// New variables leave a solution feasible, which suits the primal method.
  LpSolution solve(bool is_feasible) {
    highs_->setOptionValue("simplex_strategy",
                           is_feasible ? kSimplexStrategyPrimal : kSimplexStrategyDual);
    const LpStatus status = highs_.run(context_);
    context_.owe({kSecondsPerRun + kSecondsPerPivot * highs_->getInfo().simplex_iteration_count});
    if (status != LpStatus::solved) return {status};
    const HighsSolution& found = highs_->getSolution();
    LpSolution solution{
        status, {}, highs_.by_constraint(found.row_dual), highs_.by_constraint(found.row_value)};
    for (std::size_t k = 0; const std::size_t j : joined_) {
      solution.joined.emplace_back(j, std::max(0.0, found.col_value[k++]));
    }
    return solution;
  }

  bool admit(std::span<const std::size_t> variables) {
    const std::size_t before = size();
    LinearProgram batch;
    for (const std::size_t j : variables) {
      seen_[j] = true;
      if (source_.write(j, batch)) joined_.push_back(j);
      if (batch.size() < kColumnsPerCall) continue;
      highs_.add(std::exchange(batch, LinearProgram()));
      context_.poll();
    }
    if (batch.size() > 0) highs_.add(batch);
    return size() > before;
  }

  ColumnSource& source_;
  GenerationSettings settings_;
  Context& context_;
  std::vector<double> no_duals_ = std::vector<double>(source_.constraints().size());
  QuietHighs highs_;
  std::vector<bool> seen_;
  std::vector<std::size_t> joined_;
};

std::vector<double> LpSolution::amounts(std::size_t count) const {
  std::vector<double> amounts(count);
  for (const auto& [j, amount] : joined) {
    if (j < count) amounts[j] = amount;
  }
  return amounts;
}

LpSolution generate_columns(ColumnSource& source, const GenerationSettings& settings,
                            Context& context) {
  return RestrictedMaster(source, settings, context).generate();
}

StandingProgram::StandingProgram(LinearProgram& program, const GenerationSettings& settings,
                                 Context& context)
    : program_(program), master_(std::make_unique<RestrictedMaster>(program, settings, context)) {}

StandingProgram::~StandingProgram() = default;

LpSolution StandingProgram::solve() {
  master_->catch_up(program_);
  return master_->generate();
}

}  // namespace coalix::detail
