// A graph with an edge on each row: two names, and perhaps a weight.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "io/read.hpp"

namespace coalix::detail {

struct Edge {
  int a = 0;
  int b = 0;  ///< equal to `a` in a loop
  double weight = 1;
  std::size_t line = 0;
};

struct EdgeList {
  /// As --names gives them. Otherwise in order of appearance, or of size if all are numbers.
  std::vector<std::string> names;
  /// In the file's order, and each pair once.
  std::vector<Edge> edges;
  /// How the file was understood, to follow "read as".
  std::string description;
  std::vector<std::string> notes;
  /// Whether the rows have weights.
  bool weighted = false;
};

/// Takes up to kMaskBits agents. Of the options it heeds `names`, `value_column` and `poll`.
/// Throws InputError.
EdgeList parse_edges(std::string_view text, const ReadOptions& options);

/// A graph on a game's agents, who may be any number. Throws InputError for any other name.
EdgeList parse_edges_among(const std::vector<std::string>& names, std::string_view text,
                           const std::function<void()>& poll);

}  // namespace coalix::detail
