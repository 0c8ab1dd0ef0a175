#include "lists/component.hpp"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include "model/incumbents.hpp"

namespace coalix::detail {
namespace {

/// How many rows `try_all` may look at, which takes less time than setting up any other method.
constexpr int kMostTries = 2000;

double per_member(const Row& row) { return row.value / static_cast<double>(row.members.size()); }

/// Depth first: the lowest agent who is left takes each row that she leads.
class Enumeration {
 public:
  explicit Enumeration(const Component& component)
      : component_(component), led_by_(component.size()), taken_(component.size()) {
    for (std::size_t j = 0; j < component.rows.size(); ++j) {
      led_by_[component.rows[j].members.front()].push_back(j);
    }
  }

  /// Returns whether it has found every way to go on from this agent.
  bool run(int agent) {
    while (agent < component_.size() && taken_[agent]) ++agent;
    if (agent == component_.size()) {
      found.push_back(path_);
      return true;
    }
    for (const std::size_t j : led_by_[agent]) {
      if (++tries_ > kMostTries) return false;
      const std::span<const int> members = component_.rows[j].members;
      if (std::ranges::any_of(members, [&](int i) { return taken_[i]; })) continue;
      for (const int i : members) taken_[i] = true;
      path_.push_back(j);
      if (!run(agent + 1)) return false;
      path_.pop_back();
      for (const int i : members) taken_[i] = false;
    }
    return true;
  }

  std::vector<std::vector<std::size_t>> found;

 private:
  const Component& component_;
  std::vector<std::vector<std::size_t>> led_by_;
  std::vector<bool> taken_;
  std::vector<std::size_t> path_;
  int tries_ = 0;
};

Choice add_up(const Component& component, std::vector<std::size_t> rows) {
  std::ranges::sort(rows);
  Sum value;
  for (const std::size_t j : rows) value += component.rows[j].value;
  return {std::move(rows), value};
}

}  // namespace

std::vector<Component> split(int agents, const Rows& rows) {
  boost::disjoint_sets_with_storage<> linked(agents);
  for (const Row row : rows.all()) {
    for (const int agent : row.members.subspan(1)) linked.union_set(row.members.front(), agent);
  }
  std::vector<int> sizes(agents);
  std::vector<int> roots;
  for (int agent = 0; agent < agents; ++agent) {
    const auto root = static_cast<int>(linked.find_set(agent));
    if (sizes[root]++ == 0) roots.push_back(root);
  }
  std::ranges::stable_sort(roots, {}, [&](int root) { return sizes[root]; });
  std::vector<int> component_of_root(agents);
  for (int index = 0; const int root : roots) component_of_root[root] = index++;

  std::vector<Component> components(roots.size());
  std::vector<int> place(agents);
  for (int agent = 0; agent < agents; ++agent) {
    Component& component = components[component_of_root[linked.find_set(agent)]];
    place[agent] = component.size();
    component.agents.push_back(agent);
  }
  std::vector<int> members;
  for (const Row row : rows.all()) {
    members.clear();
    for (const int agent : row.members) members.push_back(place[agent]);
    Component& component = components[component_of_root[linked.find_set(row.members.front())]];
    component.rows.add(members, row.value, row.line);
  }
  return components;
}

std::optional<Choice> choice_of(const Component& component, std::vector<std::size_t> rows) {
  std::vector<int> times(component.size());
  for (const std::size_t j : rows) {
    for (const int agent : component.rows[j].members) ++times[agent];
  }
  if (std::ranges::count(times, 1) != component.size()) return std::nullopt;
  return add_up(component, std::move(rows));
}

std::optional<Choice> choose_greedily(const Component& component,
                                      std::span<const std::size_t> order) {
  std::vector<bool> taken(component.size());
  std::vector<std::size_t> rows;
  for (const std::size_t j : order) {
    const std::span<const int> members = component.rows[j].members;
    if (std::ranges::any_of(members, [&](int i) { return taken[i]; })) continue;
    for (const int i : members) taken[i] = true;
    rows.push_back(j);
  }
  return choice_of(component, std::move(rows));
}

std::optional<std::vector<Choice>> try_all(const Component& component, std::size_t top) {
  if (component.rows.size() > kMostTries) return std::nullopt;
  Enumeration enumeration(component);
  if (!enumeration.run(0)) return std::nullopt;
  std::vector<Choice> best;
  best.reserve(enumeration.found.size());
  for (auto& rows : enumeration.found) best.push_back(add_up(component, std::move(rows)));
  std::ranges::stable_sort(best, std::greater(), &Choice::value);
  best.resize(std::min(best.size(), top));
  return best;
}

std::vector<double> share_prices(const Component& component) {
  std::vector<double> prices(component.size(), -kInfinity);
  for (const Row row : component.rows.all()) {
    const double share = row.members.size() == 1 ? row.value : next_above(per_member(row));
    for (const int agent : row.members) prices[agent] = std::max(prices[agent], share);
  }
  return prices;
}

void estimate(const Component& component, Standing& standing) {
  if (standing.bound == kInfinity) {
    Sum total;
    for (const double price : share_prices(component)) total += price;
    standing.bound = next_above(total.rounded());
  }
  if (!standing.best.empty()) return;
  std::vector<double> shares;
  for (const Row row : component.rows.all()) shares.push_back(per_member(row));
  std::vector<std::size_t> order(shares.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t j) { return shares[j]; });
  if (auto choice = choose_greedily(component, order)) standing.best.push_back(*std::move(choice));
}

}  // namespace coalix::detail
