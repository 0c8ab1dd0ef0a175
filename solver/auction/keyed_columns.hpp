// Builds a SetProblem whose rows are known by keys, and are made only if they matter.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <limits>
#include <vector>

#include "model/set_problem.hpp"

namespace coalix::detail {

/// Rows are in the order of their keys.
using RowKey = std::uint64_t;

class KeyedColumns {
 public:
  /// As a row's `most`: all that its columns can take.
  static constexpr int kUnlimited = std::numeric_limits<int>::max();

  /// Makes a row with these limits, even if they cannot be broken.
  void insist(RowKey key, const Row& limits) {
    rows_[key].limits = limits;
    rows_[key].is_kept = true;
  }

  /// The column at hand takes units of a row. These are its limits, unless it has some.
  void use(RowKey key, const Row& limits = Row::at_most_one(0), int units = 1);

  /// What all the columns so far take of a row, up to 2^30.
  [[nodiscard]] int demand(RowKey key) const;

  /// A column that would have no single row gets the row `own`.
  void end_column(double value, std::uint64_t id, RowKey own) {
    ends_.push_back({entries_.size(), {id, value}, own});
  }

  void finish(SetProblem& problem) &&;

 private:
  struct KeyedRow {
    Row limits;
    bool is_kept = false;
    std::int64_t demand = 0;
    int index = 0;
  };

  struct ColumnEnd {
    std::size_t end;
    Part part;
    RowKey own;
    bool needs_own = false;
  };

  void choose_rows();

  std::vector<std::pair<RowKey, int>> entries_;
  std::vector<ColumnEnd> ends_;
  boost::unordered_flat_map<RowKey, KeyedRow> rows_;
};

}  // namespace coalix::detail
