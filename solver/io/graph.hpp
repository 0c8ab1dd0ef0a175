// What every format of pair weights is read into, and the game that is made of it.
#pragma once

#include "io/cells/names.hpp"
#include "io/read.hpp"

namespace coalix::detail {

struct Edge {
  int a = 0;
  int b = 0;  ///< equal to `a` in a loop
  double weight = 1;
  std::size_t line = 0;
  /// Whether it runs from `a` to `b`, so that one from `b` to `a` adds to it.
  bool is_arc = false;
};

struct WeightedGraph {
  std::vector<std::string> names = {};
  /// The weights of a pair add up.
  std::vector<Edge> edges = {};
  /// How the file was understood, to follow "read as".
  std::string description = {};
  std::vector<std::string> notes = {};
  std::optional<std::string> sense_in_doubt = {};

  /// Takes the names, and renumbers the edges' ends to match.
  void name_by(const NameIndex& index);

  /// Leaves one of the edges that repeat each other. Throws InputError if their weights differ, or
  /// if the format lets them be `parallel`, and they might add. They do not if
  /// every pair is listed twice.
  void drop_repeats(bool parallel);
};

/// A graph whose nodes are declared, by an id and perhaps a label. The ends of its edges are places
/// among those. Labels are the names, if all have different ones.
void name_nodes(WeightedGraph& graph, std::span<const KeyText> ids,
                std::span<const std::string> labels, NameIndex& index);

/// Picks an edge's weight from its attributes: the one that the options name, or else "weight", or
/// else 1. Throws InputError if another number could be meant.
std::string_view weight_among(std::span<const std::pair<KeyText, std::string_view>> attributes,
                              const ReadOptions& options);

/// Throws InputError, with the edge's line if it has one, for a weight that cannot be used.
void check_weight(const Edge& edge, const std::vector<std::string>& names,
                  const ReadOptions& options);

/// The game of the graph's pair weights, or of its modularity. Throws InputError.
Reading graph_game(WeightedGraph graph, const ReadOptions& options);

}  // namespace coalix::detail
