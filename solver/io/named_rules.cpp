#include "io/named_rules.hpp"

#include <fmt/format.h>

#include <coalix/error.hpp>
#include <coalix/solve.hpp>
#include <set>

#include "base/option_names.hpp"
#include "base/text.hpp"
#include "io/attributes.hpp"
#include "io/cells/names.hpp"
#include "io/graph.hpp"
#include "verify/verify.hpp"

namespace coalix::detail {
namespace {

int find_agent(std::string_view rule, const std::string& name, const NameIndex& index) {
  if (const std::optional<int> agent = index.find(name)) return *agent;
  throw InputError(fmt::format("{} {}", option_name(rule), index.unknown(name)));
}

std::vector<std::vector<int>> find_groups(std::string_view rule,
                                          const std::vector<std::vector<std::string>>& groups,
                                          const Game& game) {
  if (groups.empty()) return {};
  const NameIndex index = NameIndex::of_game(game.names());
  std::vector<std::vector<int>> found;
  for (const std::vector<std::string>& group : groups) {
    std::set<int> agents;
    for (const std::string& name : group) {
      if (agents.insert(find_agent(rule, name, index)).second) continue;
      throw InputError(fmt::format("{} names {} twice", option_name(rule), quote(name)));
    }
    found.emplace_back(agents.begin(), agents.end());
  }
  return found;
}

std::vector<std::pair<int, int>> find_links(
    const std::vector<std::pair<std::string, std::string>>& edges, const Game& game) {
  const NameIndex index = NameIndex::of_game(game.names());
  std::vector<std::pair<int, int>> links;
  links.reserve(edges.size());
  for (const auto& [a, b] : edges) {
    links.emplace_back(find_agent("connected", a, index), find_agent("connected", b, index));
  }
  return links;
}

/// Adds to the graph's notes.
std::vector<std::pair<int, int>> links_of(WeightedGraph& graph) {
  std::vector<std::pair<int, int>> links;
  std::vector<bool> linked(graph.names.size());
  for (const Edge& edge : graph.edges) {
    if (edge.a == edge.b) continue;
    links.emplace_back(edge.a, edge.b);
    linked[edge.a] = linked[edge.b] = true;
  }
  std::vector<int> isolated;
  for (int agent = 0; std::cmp_less(agent, linked.size()); ++agent) {
    if (!linked[agent]) isolated.push_back(agent);
  }
  if (std::ranges::any_of(graph.edges, [](const Edge& edge) { return edge.weight != 1; })) {
    graph.notes.emplace_back("every edge connects, whatever its weight");
  }
  if (!isolated.empty()) {
    graph.notes.push_back(fmt::format("these agents have no edges, and so must stay alone: {}",
                                      format_some_agents(isolated, graph.names)));
  }
  return links;
}

/// Adds to the notes.
std::vector<Quota> quotas_of(const NamedRules& rules, const Game& game,
                             const std::function<void()>& poll, std::vector<std::string>& notes) {
  if (rules.quota.empty() == (rules.attributes_file || rules.attributes)) {
    throw InputError(fmt::format("{} and {} go together; give both", option_name("attributes"),
                                 option_name("quota")));
  }
  if (rules.attributes) return find_quotas(rules.quota, {*rules.attributes}, game);
  if (!rules.attributes_file) return {};
  const std::string& path = *rules.attributes_file;
  const std::string label = fmt::format("{} {}", option_name("attributes"), file_label(path));
  const AttributeTable table =
      blaming(label, [&] { return read_attributes(path, {.poll = poll}, notes); });
  for (std::string& note : notes) note = fmt::format("{}: {}", label, note);
  return find_quotas(rules.quota, table, game);
}

}  // namespace

template <class AnyOptions>
std::vector<std::string> add_named_rules(const NamedRules& rules, const Game& game,
                                         const std::function<void()>& poll, AnyOptions& options) {
  options.together = find_groups("together", rules.together, game);
  options.apart = find_groups("apart", rules.apart, game);
  if (rules.edges) options.connected = find_links(*rules.edges, game);
  std::vector<std::string> notes;
  options.quota = quotas_of(rules, game, poll, notes);
  if (!rules.graph_file) return notes;
  const std::string& path = *rules.graph_file;
  const std::string label = fmt::format("{} {}", option_name("connected"), file_label(path));
  WeightedGraph graph =
      blaming(label, [&] { return read_links(path, {.names = game.names(), .poll = poll}); });
  options.connected = links_of(graph);
  for (const std::string& note : graph.notes) notes.push_back(fmt::format("{}: {}", label, note));
  return notes;
}

template std::vector<std::string> add_named_rules(const NamedRules&, const Game&,
                                                  const std::function<void()>&, Options&);
template std::vector<std::string> add_named_rules(const NamedRules&, const Game&,
                                                  const std::function<void()>&,
                                                  reference::VerifyOptions&);

}  // namespace coalix::detail
