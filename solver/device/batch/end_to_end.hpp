#pragma once

#include <memory>

#include "model/table_stack.hpp"

namespace coalix::detail {

/// Tables in host memory as one long table, with coalition C of game g at g · 2^n + C. Only runs
/// may be read, and none beyond the last game. It claims 2^spare_bits times the length it needs.
std::shared_ptr<const Source> end_to_end(const TableStack& games, int spare_bits = 0);

}  // namespace coalix::detail
