// Linear programs. HiGHS's tolerances are absolute, so callers must choose their units.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "base/numbers.hpp"
#include "model/columns.hpp"

namespace coalix::detail {

/// What the variables in a constraint must add up to.
struct Interval {
  double least = 0;
  double most = 0;
};

struct Variable {
  double cost = 0;
  /// The amount is from 0 to this.
  double most = kInfinity;
  /// 1 or −1, for all its coefficients.
  double sign = 1;
  /// Whether it helps so much to meet the constraints that it should be tried whatever it costs.
  bool seed = false;
};

enum class LpStatus : std::uint8_t { solved, infeasible, unfinished };

class LinearProgram;

/// The variables of a program that HiGHS need not see all of.
class ColumnSource {
 public:
  /// Reduced costs for each coefficient, with their variables.
  using Ratings = std::vector<std::pair<double, std::size_t>>;

  virtual ~ColumnSource() = default;

  [[nodiscard]] virtual std::span<const Interval> constraints() const = 0;
  [[nodiscard]] virtual std::size_t size() const = 0;
  [[nodiscard]] virtual std::vector<std::size_t> seeds() const = 0;

  /// Of the variables whose reduced costs at these duals are below `limit`.
  [[nodiscard]] virtual Ratings rate(std::span<const double> duals, double limit) const = 0;

  /// Adds a variable to `batch`. Returns false if it turns out to be of no use.
  virtual bool write(std::size_t index, LinearProgram& batch) = 0;
};

/// Asks for the amounts that meet the constraints at the least cost.
class LinearProgram final : public ColumnSource {
 public:
  explicit LinearProgram(std::vector<Interval> constraints = {})
      : constraints_(std::move(constraints)) {}

  void reserve_like(const Columns& columns) {
    variables_.reserve(columns.size() + constraints_.size());
    matrix_.reserve_like(columns);
  }

  /// It is in these constraints, at least one, with its sign times the counts for coefficients.
  void add(Variable variable, std::span<const int> constraints, std::span<const int> counts = {}) {
    variables_.push_back(variable);
    matrix_.add(constraints, 0, 0, counts);
  }

  [[nodiscard]] const Variable& variable(std::size_t index) const { return variables_[index]; }
  [[nodiscard]] Variable& variable(std::size_t index) { return variables_[index]; }
  [[nodiscard]] Column coefficients(std::size_t index) const { return matrix_[index]; }

  [[nodiscard]] std::span<const Interval> constraints() const override { return constraints_; }
  [[nodiscard]] std::size_t size() const override { return variables_.size(); }
  [[nodiscard]] std::vector<std::size_t> seeds() const override;
  [[nodiscard]] Ratings rate(std::span<const double> duals, double limit) const override;
  bool write(std::size_t index, LinearProgram& batch) override;

 private:
  std::vector<Interval> constraints_;
  std::vector<Variable> variables_;
  Columns matrix_;
};

/// What branch and cut has just found: better amounts, or else a higher bound on the cost.
struct MipNews {
  std::span<const double> amounts = {};
  double least_cost = -kInfinity;
};

using MipListener = std::function<void(const MipNews&)>;

}  // namespace coalix::detail
