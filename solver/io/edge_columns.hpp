#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include "io/csv_records.hpp"
#include "io/read.hpp"

namespace coalix::detail {

/// Where an edge list keeps its names and weights.
struct EdgeColumns {
  std::size_t source = 0;
  std::size_t target = 1;
  std::optional<std::size_t> weight = {};
  /// A row with more cells than this has been split wrongly.
  std::size_t count = 2;
  /// Titles and the header come before this line.
  std::size_t first_line = 1;
  std::optional<Record> header = {};
};

/// How much a row looks like an edge, for PairRows.
int rate_edge(const Record& row);

/// The number in a cell of weights, which NetworkX writes as {'weight': 3}, or as {} for 1.
std::string_view weight_text(std::string_view cell);

/// Works from the first rows of a file. Throws InputError if they do not settle it.
EdgeColumns find_edge_columns(std::span<const Record> rows, const ReadOptions& options);

}  // namespace coalix::detail
