#include "auction/keyed_columns.hpp"

#include <algorithm>

namespace coalix::detail {

void KeyedColumns::use(RowKey key, const Row& limits, int units) {
  entries_.emplace_back(key, units);
  rows_.try_emplace(key, KeyedRow{limits}).first->second.demand += units;
}

int KeyedColumns::demand(RowKey key) const {
  constexpr std::int64_t kMostDemand = 1 << 30;
  return static_cast<int>(std::min(rows_.at(key).demand, kMostDemand));
}

void KeyedColumns::choose_rows() {
  for (auto& [key, row] : rows_) {
    Row& limits = row.limits;
    if (limits.most == kUnlimited) limits.most = std::max(limits.least, demand(key));
    row.is_kept = row.is_kept || limits.least > 0 || row.demand > limits.most;
  }
  const auto is_single = [&](const std::pair<RowKey, int>& entry) {
    const KeyedRow& row = rows_.at(entry.first);
    return row.is_kept && row.limits.is_single();
  };
  for (std::size_t start = 0; ColumnEnd& column : ends_) {
    column.needs_own =
        std::ranges::none_of(std::span(entries_).subspan(start, column.end - start), is_single);
    start = column.end;
  }
  for (const ColumnEnd& column : ends_) {
    if (column.needs_own) rows_[column.own] = {Row::at_most_one(0), true};
  }
}

void KeyedColumns::finish(SetProblem& problem) && {
  choose_rows();
  std::vector<RowKey> keys;
  for (const auto& [key, row] : rows_) {
    if (row.is_kept) keys.push_back(key);
  }
  std::ranges::sort(keys);
  for (const RowKey key : keys) {
    rows_[key].index = problem.size();
    problem.rows.push_back(rows_[key].limits);
  }
  const bool has_counts =
      std::ranges::any_of(entries_, [](auto entry) { return entry.second != 1; });
  std::vector<std::pair<int, int>> taken;
  std::vector<int> members;
  std::vector<int> counts;
  for (std::size_t next = 0; const ColumnEnd& column : ends_) {
    for (taken.clear(); next < column.end; ++next) {
      const auto [key, units] = entries_[next];
      const KeyedRow& row = rows_.at(key);
      if (row.is_kept && (!column.needs_own || key != column.own)) {
        taken.emplace_back(row.index, units);
      }
    }
    if (column.needs_own) taken.emplace_back(rows_.at(column.own).index, 1);
    std::ranges::sort(taken);
    members.clear();
    counts.clear();
    for (const auto& [row, units] : taken) {
      members.push_back(row);
      if (has_counts) counts.push_back(units);
    }
    problem.columns.add(members, column.part.value, column.part.id, counts);
  }
}

}  // namespace coalix::detail
