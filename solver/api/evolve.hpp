// Games that begin with the heuristic: wide pair weights, costly functions, and any on request.
#pragma once

#include <coalix/solve.hpp>
#include <functional>

#include "plan/planner.hpp"

namespace coalix::detail {

bool begins_by_evolving(const Source& source, const Options& options);

/// For such a game. If its coalitions are few and the proof is not quick, `solve_listed` takes
/// over, with the best partition so far as its start.
Result solve_by_evolving(const Game& game, const Options& options, Planner& planner,
                         const std::function<Result(const Game&, const Options&)>& solve_listed);

}  // namespace coalix::detail
