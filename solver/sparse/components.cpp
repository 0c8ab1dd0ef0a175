#include "sparse/components.hpp"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <numeric>

namespace coalix::detail {
namespace {

/// A counting sort of 0 to count − 1 into groups. Returns where each group starts, and the end.
std::vector<std::size_t> sort_into(std::vector<std::size_t>& sorted, std::size_t count,
                                   std::size_t groups, auto group_of) {
  std::vector<std::size_t> starts(groups + 1);
  for (std::size_t i = 0; i < count; ++i) ++starts[group_of(i)];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  sorted.resize(count);
  for (std::size_t i = count; i-- > 0;) sorted[--starts[group_of(i)]] = i;
  return starts;
}

}  // namespace

Components::Components(const SetProblem& whole) : whole_(whole), places_(whole.size()) {
  boost::disjoint_sets_with_storage<> linked(whole.size());
  for (const Column column : whole.columns.all()) {
    for (const int row : column.members.subspan(1)) linked.union_set(column.members.front(), row);
  }
  std::vector<int> sizes(whole.size());
  std::vector<std::size_t> roots;
  for (int row = 0; row < whole.size(); ++row) {
    const std::size_t root = linked.find_set(row);
    places_[row] = sizes[root]++;
    if (places_[row] == 0) roots.push_back(root);
  }
  std::ranges::stable_sort(roots, {}, [&](std::size_t root) { return sizes[root]; });
  std::vector<int> index_of_root(whole.size());
  for (int index = 0; const std::size_t root : roots) index_of_root[root] = index++;

  const auto of_row = [&](std::size_t row) { return index_of_root[linked.find_set(row)]; };
  row_starts_ = sort_into(rows_, whole.size(), roots.size(), of_row);
  column_starts_ = sort_into(columns_, whole.columns.size(), roots.size(), [&](std::size_t j) {
    return of_row(whole.columns[j].members.front());
  });
}

SetProblem Components::operator[](std::size_t index) const {
  if (size() == 1) return whole_;
  SetProblem part;
  for (const std::size_t row : rows_of(index)) part.rows.push_back(whole_.rows[row]);
  std::vector<int> members;
  for (std::size_t k = column_starts_[index]; k < column_starts_[index + 1]; ++k) {
    const Column column = whole_.columns[columns_[k]];
    members.resize(column.members.size());
    std::ranges::transform(column.members, members.begin(), [&](int row) { return places_[row]; });
    part.columns.add(members, column.value, column.id, column.counts);
  }
  return part;
}

}  // namespace coalix::detail
