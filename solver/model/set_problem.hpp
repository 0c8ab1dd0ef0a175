// What lists, auctions and their variants all come down to.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "model/columns.hpp"
#include "model/incumbents.hpp"

namespace coalix::detail {

/// Something that columns take units of: an agent, a good, a dummy, an XOR bidder or a count.
struct Row {
  int least = 1;
  int most = 1;
  /// What each unit that stays unused is worth, such as a good's reserve.
  double spare = 0;

  static Row at_most_one(double spare) { return {0, 1, spare}; }

  [[nodiscard]] bool is_single() const { return most == 1; }
  [[nodiscard]] bool has_slack() const { return least < most; }
};

/// Asks for the columns with the best sum that take from `least` to `most` units of every row. With
/// rows of exactly 1 that is set partitioning, and with rows of at most 1 set packing.
struct SetProblem {
  std::vector<Row> rows;
  /// Their ids rise, and their values are finite. Each takes the unit of some single row, so it can
  /// be chosen only once.
  Columns columns;

  [[nodiscard]] int size() const { return static_cast<int>(rows.size()); }

  [[nodiscard]] std::size_t index_of(std::uint64_t id) const;

  /// Whether every value is a whole number.
  [[nodiscard]] bool is_whole() const;

  /// What the columns with these indices take of each row together.
  [[nodiscard]] std::vector<double> demands_of(const auto& indices) const {
    std::vector<double> demands(rows.size());
    for (const std::size_t j : indices) {
      const Column column = columns[j];
      for (std::size_t k = 0; const int row : column.members) demands[row] += column.count(k++);
    }
    return demands;
  }

  /// Whether some row has several units.
  [[nodiscard]] bool has_units() const;

  /// Whether each row has one unit, which may stay unused.
  [[nodiscard]] bool is_packing() const;

  /// The same, and most columns' values are dwarfed by no other and by no penalty for that.
  [[nodiscard]] bool is_plain_packing() const;

  /// The columns with these indices. Empty if they are no solution.
  [[nodiscard]] std::optional<Solution> solution_of(std::span<const std::size_t> chosen) const;

  /// The same for what a method has found. Throws std::logic_error if that is no solution.
  [[nodiscard]] Solution found(std::span<const std::size_t> chosen) const;
};

/// The units that some columns take of each row.
class RowUsage {
 public:
  explicit RowUsage(const SetProblem& problem) : rows_(problem.rows), used_(rows_.size()) {}

  [[nodiscard]] int operator[](int row) const { return used_[row]; }

  [[nodiscard]] bool has_room_for(const Column& column) const {
    for (std::size_t k = 0; const int row : column.members) {
      if (column.count(k++) > rows_[row].most - used_[row]) return false;
    }
    return true;
  }

  void add(const Column& column, int times = 1) {
    for (std::size_t k = 0; const int row : column.members) used_[row] += times * column.count(k++);
  }

 private:
  std::span<const Row> rows_;
  std::vector<int> used_;
};

}  // namespace coalix::detail
