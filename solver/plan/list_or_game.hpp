#pragma once

#include "model/source.hpp"
#include "plan/planner.hpp"

namespace coalix::detail {

/// Whether the game is a list that is too wide for masks, or gains by being taken apart.
bool is_better_as_list(const Source& source, bool limits_count, const Planner& planner);

}  // namespace coalix::detail
