#pragma once

#include <coalix/batch.hpp>
#include <cstddef>
#include <string>
#include <vector>

#include "model/table_stack.hpp"

namespace coalix::detail {

/// How messages speak of a batch that is part of a larger one.
struct BatchNames {
  std::size_t first_game = 0;
  /// Without names, the agents are numbered.
  std::vector<std::string> agents = {};
};

/// The heart of `solve_batch`.
BatchResult solve_stack(const TableStack& games, const BatchOptions& options,
                        const BatchNames& names);

}  // namespace coalix::detail
