// Linear and integer programs, and HiGHS to solve them. Its tolerances are absolute, so callers
// must choose their units.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/context.hpp"
#include "model/source.hpp"

namespace coalix::detail {

/// Asks for amounts of the columns that meet each constraint's demand exactly, at the least cost.
class Program {
 public:
  struct Column {
    double cost = 0;
    /// The amount is from 0 to this.
    double most = kInfinity;
    /// The coefficient in each of its constraints.
    double entry = 1;
    /// Whether it helps so much to meet the demands that it should be tried whatever it costs.
    bool seed = false;
  };

  explicit Program(std::vector<double> demands) : demands_(std::move(demands)) {}

  void add(Column column, std::span<const int> constraints) {
    columns_.push_back(column);
    constraints_.insert(constraints_.end(), constraints.begin(), constraints.end());
    starts_.push_back(constraints_.size());
  }

  /// Puts the last column into one more constraint.
  void extend(int constraint) {
    constraints_.push_back(constraint);
    ++starts_.back();
  }

  [[nodiscard]] const std::vector<double>& demands() const { return demands_; }
  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }

  [[nodiscard]] std::span<const int> constraints_of(std::size_t column) const {
    return {constraints_.data() + starts_[column], starts_[column + 1] - starts_[column]};
  }

 private:
  std::vector<double> demands_;
  std::vector<Column> columns_;
  std::vector<std::size_t> starts_ = {0};
  std::vector<int> constraints_;
};

enum class Verdict : std::uint8_t { solved, infeasible, unfinished };

struct LpSolution {
  Verdict verdict = Verdict::unfinished;
  /// If solved: one amount for each column, and one dual for each constraint.
  std::vector<double> amounts = {};
  std::vector<double> duals = {};
};

/// Sifts: HiGHS sees only the cheapest columns, and those that its duals call for. Throws Stopped.
LpSolution solve_lp(const Program& program, Context& context);

/// Limits how many of some columns are taken.
struct Cut {
  std::vector<int> columns;
  double least = -kInfinity;
  double most = kInfinity;
};

struct MipRequest {
  std::vector<Cut> cuts;
  /// Amounts that meet the demands, if any are known.
  std::vector<double> start;
  /// Whether to give up after a few nodes.
  bool trial = false;
};

struct MipSolution {
  Verdict verdict = Verdict::unfinished;
  /// The best that were found, if any were.
  std::vector<double> amounts = {};
  double least_cost = -kInfinity;
};

/// Whole amounts, with no gap allowed. A stop leaves it unfinished, so that the caller can keep
/// what was found before asking the context. "Infeasible" never rests on presolve.
MipSolution solve_mip(const Program& program, const MipRequest& request, Context& context);

}  // namespace coalix::detail
