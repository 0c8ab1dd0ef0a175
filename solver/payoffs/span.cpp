#include "payoffs/span.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

namespace coalix::detail {
namespace {

std::uint64_t times_mark(std::uint64_t a, std::uint64_t b) {
  __extension__ using Product = unsigned __int128;
  return static_cast<std::uint64_t>(Product{a} * b % kMarkModulus);
}

/// a − b·c
std::uint64_t less_product(std::uint64_t a, std::uint64_t b, std::uint64_t c) {
  return add_marks(a, times_mark(kMarkModulus - b, c));
}

/// By Fermat's little theorem.
std::uint64_t inverse_mark(std::uint64_t a) {
  std::uint64_t result = 1;
  for (std::uint64_t power = kMarkModulus - 2; power > 0 && a != 1;
       power /= 2, a = times_mark(a, a)) {
    if (power % 2 == 1) result = times_mark(result, a);
  }
  return result;
}

}  // namespace

CoalitionSpan::CoalitionSpan(int agents) : row_of_(agents, -1) {}

bool CoalitionSpan::add(std::span<const int> members) {
  std::map<int, std::uint64_t> entries;
  std::set<int> due;
  const auto entry = [&](int agent) -> std::uint64_t& {
    if (row_of_[agent] >= 0) due.insert(row_of_[agent]);
    return entries[agent];
  };
  for (const int agent : members) entry(agent) = 1;
  for (; !due.empty(); due.erase(due.begin())) {
    const EchelonRow& row = rows_[*due.begin()];
    const std::uint64_t times = std::exchange(entries[row.pivot], 0);
    if (times == 0) continue;
    for (const auto& [agent, own] : row.others) {
      entry(agent) = less_product(entry(agent), times, own);
    }
  }
  std::erase_if(entries, [](const auto& left) { return left.second == 0; });
  if (entries.empty()) return false;
  const auto [pivot, lead] = *entries.begin();
  entries.erase(pivot);
  row_of_[pivot] = static_cast<int>(rows_.size());
  EchelonRow& row = rows_.emplace_back(EchelonRow{pivot, {entries.begin(), entries.end()}});
  const std::uint64_t inverse = inverse_mark(lead);
  for (auto& [agent, own] : row.others) own = times_mark(own, inverse);
  marks_.clear();
  return true;
}

const std::vector<std::uint64_t>& CoalitionSpan::marks() {
  if (!marks_.empty()) return marks_;
  for (std::size_t i = 0; i < row_of_.size(); ++i) marks_.push_back(scramble(i + 1) % kMarkModulus);
  for (const auto& row : std::views::reverse(rows_)) {
    std::uint64_t mark = 0;
    for (const auto& [agent, own] : row.others) mark = less_product(mark, own, marks_[agent]);
    marks_[row.pivot] = mark;
  }
  return marks_;
}

bool CoalitionSpan::holds(std::span<const int> members) {
  const std::vector<std::uint64_t>& all = marks();
  std::uint64_t sum = 0;
  for (const int agent : members) sum = add_marks(sum, all[agent]);
  return sum == 0;
}

SpanFilter CoalitionSpan::filter() {
  SpanFilter filter{.is_on = true};
  std::ranges::copy(marks(), filter.marks.begin());
  return filter;
}

}  // namespace coalix::detail
