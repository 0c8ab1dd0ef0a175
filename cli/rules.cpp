#include "rules.hpp"

#include <fmt/format.h>

#include <coalix/error.hpp>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "io/edge_list.hpp"
#include "io/name_index.hpp"
#include "load.hpp"
#include "terminal.hpp"

namespace coalix::cli {
namespace {

using namespace detail;

std::vector<std::vector<int>> find_groups(std::string_view option,
                                          const std::vector<std::vector<std::string>>& groups,
                                          const Game& game) {
  if (groups.empty()) return {};
  const NameIndex roster = NameIndex::of_game(game.names());
  std::vector<std::vector<int>> found;
  for (const std::vector<std::string>& group : groups) {
    std::set<int> agents;
    for (const std::string& name : group) {
      const std::optional<int> agent = roster.find(name);
      if (!agent) throw InputError(fmt::format("{} {}", option, roster.unknown(name)));
      if (!agents.insert(*agent).second) {
        throw InputError(fmt::format("{} names {} twice", option, quote(name)));
      }
    }
    found.emplace_back(agents.begin(), agents.end());
  }
  return found;
}

/// Adds to the graph's notes.
std::vector<std::pair<int, int>> links_of(EdgeList& graph) {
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
  if (graph.weighted) graph.notes.emplace_back("every edge connects, whatever its weight");
  if (!isolated.empty()) {
    graph.notes.push_back(fmt::format("these agents have no edges, and so must stay alone: {}",
                                      format_some_agents(isolated, graph.names)));
  }
  return links;
}

}  // namespace

void add_named_rules(const NamedRules& rules, const Game& game, Notes& notes,
                     const std::function<void()>& poll, Options& options) {
  options.together = find_groups("--together", rules.together, game);
  options.apart = find_groups("--apart", rules.apart, game);
  if (!rules.connected) return;
  const std::string& path = *rules.connected;
  const std::string label = "--connected " + file_label(path);
  EdgeList graph = blaming(label, [&] {
    return parse_edges_among(game.names(), as_utf8(open_file(path, poll).bytes), poll);
  });
  options.connected = links_of(graph);
  for (const std::string& note : graph.notes) notes.add(fmt::format("{}: {}", label, note));
}

}  // namespace coalix::cli
