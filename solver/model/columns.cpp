#include "model/columns.hpp"

#include <algorithm>

namespace coalix::detail {

void Columns::reserve_like(const Columns& other) {
  starts_.reserve(other.size() + 1);
  members_.reserve(other.members());
  values_.reserve(other.size());
  ids_.reserve(other.size());
}

void Columns::add(std::span<const int> members, double value, std::uint64_t id,
                  std::span<const int> counts) {
  if (members.empty()) return;
  if (!counts.empty()) {
    counts_.resize(members_.size(), 1);
    counts_.insert(counts_.end(), counts.begin(), counts.end());
  }
  const auto first = members_.insert(members_.end(), members.begin(), members.end());
  if (!std::is_sorted(first, members_.end())) std::sort(first, members_.end());
  if (!counts_.empty()) counts_.resize(members_.size(), 1);
  starts_.push_back(members_.size());
  values_.push_back(value);
  ids_.push_back(id);
}

}  // namespace coalix::detail
