#pragma once

#include <memory>

#include "model/source.hpp"

namespace coalix::detail {

/// Once it is watched, it remembers every value, and polls before each call. Then only one thread
/// may read it.
std::shared_ptr<const Source> callable_source(int agents, Game::Callable function);

}  // namespace coalix::detail
